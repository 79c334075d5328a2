// Package registrycache decides which of a cluster's RegistryCacheConfigs become caches, and which
// garden Secrets hold their credentials. It is pure.
package registrycache

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
)

// The limits of one cluster. They keep what a customer writes from outgrowing the Runtime and the Shoot.
const (
	MaxCaches   = 100
	MaxSpecSize = 4 << 10
	maxTTL      = 999999 * time.Hour
)

// Parse reads the spec of a RegistryCacheConfig, and fills in the defaults that the Runtime's CRD would.
func Parse(source json.RawMessage) (spec kimv1.RegistryCacheConfigSpec, err error) {
	if len(source) > MaxSpecSize {
		return spec, fmt.Errorf("spec: larger than the limit of %d KiB", MaxSpecSize>>10)
	}
	if _, err := document.Decode(source, &spec); err != nil {
		return spec, fmt.Errorf("spec: %w", err)
	}
	var problems []string
	require := func(ok bool, field, problem string) {
		if !ok {
			problems = append(problems, "spec."+field+": "+problem)
		}
	}
	require(isHost(spec.Upstream), "upstream", "want a host with an optional port, such as registry.example.org:5000")
	require(isURL(spec.RemoteURL), "remoteURL", "want an http or https URL")
	require(isName(spec.SecretReferenceName), "secretReferenceName", "want the name of a Secret")
	if volume := spec.Volume; volume != nil {
		volume.Size = cmp.Or(volume.Size, new(resource.MustParse("10Gi")))
		require(volume.Size.Sign() > 0, "volume.size", "must be positive")
		require(volume.Size.CmpInt64(1<<60) <= 0, "volume.size", "must be at most 1Ei")
		require(isName(volume.StorageClassName), "volume.storageClassName", "want the name of a StorageClass")
	}
	if collection := spec.GarbageCollection; collection != nil {
		collection.TTL = cmp.Or(collection.TTL, &metav1.Duration{Duration: 168 * time.Hour})
		require(collection.TTL.Duration >= 0 && collection.TTL.Duration <= maxTTL, "garbageCollection.ttl", "must be from 0s to 999999h")
	}
	if proxy := spec.Proxy; proxy != nil {
		require(isURL(proxy.HTTPProxy), "proxy.httpProxy", "want an http or https URL")
		require(isURL(proxy.HTTPSProxy), "proxy.httpsProxy", "want an http or https URL")
	}
	if len(problems) > 0 {
		return spec, errors.New(strings.Join(problems, "; "))
	}
	return spec, nil
}

func isHost(text string) bool {
	if host, port, err := net.SplitHostPort(text); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		return err == nil && number > 0 && len(validation.IsDNS1123Subdomain(host)) == 0
	}
	return len(validation.IsDNS1123Subdomain(text)) == 0
}

func isURL(text *string) bool {
	if text == nil {
		return true
	}
	parsed, err := url.Parse(*text)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

func isName(text *string) bool {
	return text == nil || *text == "" || len(validation.IsDNS1123Subdomain(*text)) == 0
}

// A Request is one RegistryCacheConfig.
type Request struct {
	Entry kimv1.ImageRegistryCache
	// Credentials are the data of the Secret that it names, or nil.
	Credentials map[string][]byte
	// Refusal is why it cannot be served as it is now, or nil.
	Refusal *Refusal
}

// A Refusal is shown in the status of a RegistryCacheConfig.
type Refusal struct {
	Reason, Message string
}

// Refuse keeps the first reason that is found.
func (r *Request) Refuse(reason, format string, args ...any) {
	r.Refusal = cmp.Or(r.Refusal, &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Entries returns the Runtime's new list, and refuses the requests that do not fit in. A cache whose request
// has gone bad stays as it was, and none is displaced by a newcomer or changes its place in the list.
func Entries(present []kimv1.ImageRegistryCache, requests []*Request) []kimv1.ImageRegistryCache {
	byUID := map[string]*Request{}
	for _, request := range requests {
		byUID[request.Entry.UID] = request
	}
	entries := slices.DeleteFunc(slices.Clone(present), func(entry kimv1.ImageRegistryCache) bool { return byUID[entry.UID] == nil })
	for _, request := range requests {
		asked := request.Entry
		own := slices.IndexFunc(entries, func(entry kimv1.ImageRegistryCache) bool { return entry.UID == asked.UID })
		rival := slices.IndexFunc(entries, func(entry kimv1.ImageRegistryCache) bool {
			return entry.UID != asked.UID && entry.Config.Upstream == asked.Config.Upstream
		})
		switch {
		case request.Refusal != nil:
		case rival >= 0:
			request.Refuse(kimv1.ReasonCacheExtensionErr, "spec.upstream: %s is cached by %s/%s already", asked.Config.Upstream, entries[rival].Namespace, entries[rival].Name)
		case own >= 0:
			entries[own] = asked
		case len(entries) >= MaxCaches:
			request.Refuse(kimv1.ReasonCacheExtensionErr, "the cluster has reached the limit of %d caches", MaxCaches)
		default:
			entries = append(entries, asked)
		}
	}
	return entries
}

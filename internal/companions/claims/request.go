package claims

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyma-project/kim/internal/companions/claims/hive"
	"github.com/kyma-project/kim/internal/document"
)

// tenantClaim is all that a tenant may write. In particular, subjects would grant rights on the hub, and
// spec.namespace would fetch the kubeconfig of somebody else's cluster.
type tenantClaim struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		// Name is replaced.
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		ClusterPoolName string  `json:"clusterPoolName"`
		Lifetime        *string `json:"lifetime"`
	} `json:"spec"`
}

// parseRequest turns a tenant's ConfigMap into entries, sorted by key. One bad key refuses them all, since
// a pipeline cannot do with some of its clusters. The lifetimes are still the tenant's, and 0 if it gave none.
func parseRequest(configMap *corev1.ConfigMap, run runID, limits Limits) ([]entry, *verdict) {
	// kubectl puts a file that is not UTF-8 in binaryData.
	values := map[string][]byte{}
	maps.Copy(values, configMap.BinaryData)
	for key, text := range configMap.Data {
		values[key] = []byte(text)
	}
	if len(values) == 0 {
		return nil, say(reasonInvalidClaim, "ConfigMap %s holds no claim", configMap.Name)
	}
	if len(values) > limits.PerRun {
		return nil, say(reasonLimitExceeded, "ConfigMap %s holds %d claims, and the limit for one run is %d", configMap.Name, len(values), limits.PerRun)
	}

	var entries []entry
	var problems []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pool, lifetime, err := parseClaim(values[key])
		if err := cmp.Or(checkSecretName(run.secretName(key)), err); err != nil {
			problems = append(problems, fmt.Sprintf("key %s: %v", key, err))
		}
		entries = append(entries, entry{Key: key, Pool: pool, Lifetime: metav1.Duration{Duration: lifetime}})
	}
	if len(problems) > 0 {
		return nil, say(reasonInvalidClaim, "ConfigMap %s: %s", configMap.Name, strings.Join(problems, "; "))
	}
	return entries, nil
}

// checkSecretName refuses what it could repair, since the pipeline would mount the name as it was.
func checkSecretName(name string) error {
	if len(name) > validation.DNS1123SubdomainMaxLength {
		return fmt.Errorf("the Secret's name would have %d characters, and the limit is %d", len(name), validation.DNS1123SubdomainMaxLength)
	}
	if !validName(name) {
		return fmt.Errorf("%q cannot name a Secret: use lower-case letters and digits, with '-' or '.' between them", name)
	}
	return nil
}

func validName(name string) bool {
	return len(validation.IsDNS1123Subdomain(name)) == 0
}

// parseClaim reads one value of the ConfigMap. The lifetime is 0 if it gives none.
func parseClaim(text []byte) (pool string, lifetime time.Duration, err error) {
	documents, err := document.Read(bytes.NewReader(text))
	if err != nil {
		return "", 0, err
	}
	if len(documents) != 1 {
		return "", 0, fmt.Errorf("holds %d documents, want one ClusterClaim", len(documents))
	}
	var claim tenantClaim
	forbidden, err := document.Decode(documents[0], &claim)
	pool = claim.Spec.ClusterPoolName
	switch {
	case err != nil:
	case claim.Kind != "" && claim.Kind != "ClusterClaim":
		err = fmt.Errorf("kind is %q, want ClusterClaim", claim.Kind)
	case claim.APIVersion != "" && claim.APIVersion != hive.GroupVersion.String():
		err = fmt.Errorf("apiVersion is %q, want %s", claim.APIVersion, hive.GroupVersion)
	case len(forbidden) > 0:
		err = fmt.Errorf("forbidden field %s: only spec.clusterPoolName and spec.lifetime may be set", strings.Join(forbidden, ", "))
	case pool == "":
		err = errors.New("spec.clusterPoolName is required")
	case !validName(pool):
		err = fmt.Errorf("spec.clusterPoolName is %q, which is not the name of a ClusterPool", pool)
	case claim.Spec.Lifetime != nil:
		lifetime, err = time.ParseDuration(*claim.Spec.Lifetime)
		if err != nil || lifetime <= 0 {
			err = fmt.Errorf("spec.lifetime is %q, want a positive duration such as 2h or 90m", *claim.Spec.Lifetime)
		} else if lifetime < time.Second {
			err = fmt.Errorf("spec.lifetime is %q, which is less than a second, so the cluster would be destroyed unused", *claim.Spec.Lifetime)
		}
	}
	return pool, lifetime, err
}

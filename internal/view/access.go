package view

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Source is where a fact was read.
type Source string

// The sources.
const (
	FromGarden  Source = "garden"
	FromSpec    Source = "spec"
	FromStatus  Source = "status"
	FromRollout Source = "rollouts"
)

// A Fact is a value with its age. For the spec and the status, AsOf is their last write.
type Fact[T any] struct {
	Value  T         `json:"value"`
	Source Source    `json:"source"`
	AsOf   time.Time `json:"asOf,omitzero"`
}

// Access is what a ticket about a cluster needs.
type Access struct {
	APIServer      Fact[string]   `json:"apiServer"`
	Administrators Fact[[]string] `json:"administrators"`
	Logins         Fact[[]Login]  `json:"logins"`
	// ACL is empty if every address may reach the API server. From the spec, it lacks the operators' ranges.
	ACL          Fact[[]string] `json:"acl"`
	Pools        Fact[[]Pool]   `json:"pools"`
	CloudAccount Fact[string]   `json:"cloudAccount"`
	// Window is Gardener's maintenance window. Only the garden knows it.
	Window   Fact[string]      `json:"maintenanceWindow,omitzero"`
	Rollouts Fact[[]InRollout] `json:"rollouts,omitzero"`
}

// A Login is a way to authenticate with a cluster.
type Login struct {
	// Name is MainLogin, or that of the OpenIDConnect.
	Name string `json:"name"`
	// Shared says that it comes from the operator's configuration, and not from the Runtime.
	Shared bool `json:"shared,omitempty"`
	// Differs says that the Shoot has it, and that the Runtime or the configuration asks for another.
	Differs       bool   `json:"differs,omitempty"`
	Issuer        string `json:"issuerURL"`
	ClientID      string `json:"clientID"`
	UsernameClaim string `json:"usernameClaim"`
	// UsernamePrefix is what the cluster really puts before a user's name.
	UsernamePrefix string `json:"usernamePrefix"`
}

// MainLogin is the name of the one in the API server's own configuration.
const MainLogin = "main"

// LoginOf applies the rule of Gardener's OIDC authenticator to an additional login: "-" is no prefix, and no prefix is the provider's name.
func LoginOf(name string, config kimv1.OIDCConfig) Login {
	prefix := ptr.Deref(config.UsernamePrefix, "")
	switch {
	case name == MainLogin:
	case prefix == "":
		prefix = name + "/"
	case prefix == "-":
		prefix = ""
	}
	return Login{
		Name: name, Issuer: runtimecopy.WithoutUserInformation(config.IssuerURL), ClientID: config.ClientID,
		UsernameClaim: cmp.Or(config.UsernameClaim, "sub"), UsernamePrefix: prefix,
	}
}

func (l Login) String() string {
	text := fmt.Sprintf("%s: %s, client %s, names from %s", l.Name, l.Issuer, l.ClientID, l.UsernameClaim)
	if l.UsernamePrefix != "" {
		text += " after " + strconv.Quote(l.UsernamePrefix)
	}
	switch {
	case l.Differs:
		text += " (in the garden, and not what was asked for)"
	case l.Shared && l.Name == MainLogin:
		text += " (the operators')"
	case l.Shared:
		text += " (the shared tenant)"
	}
	return text
}

// A Pool is a group of nodes.
type Pool struct {
	Name        string   `json:"name"`
	MachineType string   `json:"machineType"`
	Image       string   `json:"image,omitempty"`
	Minimum     int32    `json:"minimum"`
	Maximum     int32    `json:"maximum"`
	Zones       []string `json:"zones"`
}

// InRollout is a Runtime's part in a rollout.
type InRollout struct {
	Name  string             `json:"name"`
	Phase kimv1.RolloutPhase `json:"phase"`
	// State is empty until the rollout has got to the Runtime.
	State   kimv1.RolloutState `json:"state,omitempty"`
	Message string             `json:"message,omitempty"`
}

func (f RuntimeFacts) access() Access {
	rt, spec := f.Runtime, f.Runtime.Spec.Shoot
	edited, reported := lastWrite(rt, "spec"), lastWrite(rt, "status")
	a := Access{
		APIServer:      Fact[string]{f.APIServer(), FromStatus, reported},
		Administrators: Fact[[]string]{append([]string{}, rt.Spec.Security.Administrators...), FromSpec, edited},
		Logins:         Fact[[]Login]{f.logins(), FromSpec, edited},
		ACL:            Fact[[]string]{append([]string{}, shoot.AllowedCIDRs(rt)...), FromSpec, edited},
		Pools:          Fact[[]Pool]{poolsOf(spec.Provider.Pools()), FromSpec, edited},
		CloudAccount:   Fact[string]{spec.SecretBindingName, FromSpec, edited},
	}
	if f.Rollouts != nil {
		a.Rollouts = Fact[[]InRollout]{f.rollouts(), FromRollout, f.Now}
	}
	if live := f.Shoot; live != nil {
		a.APIServer.Source, a.APIServer.AsOf = FromGarden, f.Now
		a.ACL = Fact[[]string]{append([]string{}, shoot.EnforcedACL(live)...), FromGarden, f.Now}
		a.Pools = Fact[[]Pool]{poolsOf(live.Spec.Provider.Workers), FromGarden, f.Now}
		a.CloudAccount = Fact[string]{ptr.Deref(cmp.Or(live.Spec.CredentialsBindingName, live.Spec.SecretBindingName), ""), FromGarden, f.Now}
		a.Window = Fact[string]{windowOf(live), FromGarden, f.Now}
	}
	return a
}

// APIServer is the URL that customers use. It is empty until the cluster has been built.
func (f RuntimeFacts) APIServer() string {
	return cmp.Or(f.running().APIServerURLs...)
}

// lastWrite is when a top-level field was last written, by the times that the API server keeps for each field manager.
func lastWrite(rt *kimv1.Runtime, field string) (last time.Time) {
	for _, entry := range rt.ManagedFields {
		manages := entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`":`))
		if manages && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.UTC()
		}
	}
	return last
}

// LastWriteOf is one entry of managed fields that tells Access as much about a top-level field as all of the Runtime's do.
func LastWriteOf(rt *kimv1.Runtime, field string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{Time: new(metav1.NewTime(lastWrite(rt, field))), FieldsV1: metav1.NewFieldsV1(`{"f:` + field + `":{}}`)}
}

// logins has the main one as the garden has it, and the others as the Runtime asks for them. The cluster numbers those otherwise if the customer has taken a name.
func (f RuntimeFacts) logins() []Login {
	server, logins := f.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer, []Login{}
	add := func(name string, config kimv1.OIDCConfig, shared bool) {
		if config.Complete() {
			login := LoginOf(name, config)
			login.Shared = shared
			logins = append(logins, login)
		}
	}
	main, shared := server.OidcConfig, !server.OidcConfig.Complete()
	if shared {
		main = f.OperatorLogin
	}
	if f.MainLogins == nil || len(f.MainLogins) == 1 && f.MainLogins.Has(main) {
		add(MainLogin, main, shared)
	} else {
		for _, config := range f.MainLogins.Configs() {
			login := LoginOf(MainLogin, config)
			login.Differs = main.Complete()
			logins = append(logins, login)
		}
	}
	if f.Runtime.UsesSharedTenant() {
		add(kimv1.LoginPrefix+"0", f.SharedTenant, true)
		return logins
	}
	for i, entry := range slices.DeleteFunc(slices.Clone(*server.AdditionalOidcConfig), kimv1.AdditionalOIDCConfig.Empty) {
		add(kimv1.LoginPrefix+strconv.Itoa(i), entry.OIDCConfig, false)
	}
	return logins
}

func poolsOf(workers []gardener.Worker) []Pool {
	pools := []Pool{}
	for _, worker := range workers {
		pool := Pool{Name: worker.Name, MachineType: worker.Machine.Type, Minimum: worker.Minimum, Maximum: worker.Maximum, Zones: worker.Zones}
		if image := worker.Machine.Image; image != nil && image.Version != nil {
			pool.Image = image.Name + ":" + *image.Version
		}
		pools = append(pools, pool)
	}
	return pools
}

func windowOf(live *gardener.Shoot) string {
	window := ptr.Deref(live.Spec.Maintenance, gardener.Maintenance{}).TimeWindow
	if window == nil {
		return "any time"
	}
	parsed, err := timewindow.ParseMaintenanceTimeWindow(window.Begin, window.End)
	if err != nil {
		return window.Begin + " to " + window.End
	}
	return fmt.Sprintf("%02d:%02d to %02d:%02d UTC", parsed.Begin().Hour(), parsed.Begin().Minute(), parsed.End().Hour(), parsed.End().Minute())
}

// rollouts are those that are not over and select the Runtime, and those that have written to it.
func (f RuntimeFacts) rollouts() []InRollout {
	concerned, records := []InRollout{}, kimv1.RolloutRecords(f.Runtime)
	for i := range f.Rollouts {
		r := &f.Rollouts[i]
		observer := rollout.NewObserver(r, nil, f.Now)
		record, reached := records[r.Name]
		if !reached && (r.Finished() || !observer.Concerns(f.Runtime)) {
			continue
		}
		part := InRollout{Name: r.Name, Phase: r.Status.Phase, State: record.State, Message: record.Message}
		if observer.SkipRequested(f.Runtime) {
			part.State, part.Message = kimv1.RolloutSkipped, "on request"
		}
		concerned = append(concerned, part)
	}
	return concerned
}

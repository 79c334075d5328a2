package shoot_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/randfill"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// notInputs are the fields of spec.shoot whose change is no reason to write to a live Shoot.
var notInputs = []string{
	// These are immutable, or count only at creation.
	"Name", "Region", "EnforceSeedLocation", "Provider.Type",
	"Networking.Type", "Networking.Pods", "Networking.Nodes", "Networking.Services", "Networking.DualStack",
	// These have no effect.
	"Provider.InfrastructureConfig", "Provider.ControlPlaneConfig", "Networking.VPCNetwork",
	// This one takes effect inside the cluster.
	"Kubernetes.KubeAPIServer.AdditionalOidcConfig",
}

// samples stand in where a random value could be an empty one, or could not be encoded.
var samples = []any{
	func(on *bool, _ randfill.Continue) { *on = true },
	func(pool *kimv1.Worker, _ randfill.Continue) { pool.Name = "other" },
}

// A field that no part has among its inputs would be stored, and never reach a Shoot that exists.
func TestEachFieldOfTheRuntimeIsAnInputOfAPart(t *testing.T) {
	s := newStory(t, "aws")
	s.ACL, s.OperatorCIDRs = true, []string{"192.0.2.1/32"}
	s.Runtime.Spec.Shoot.Kubernetes.KubeAPIServer.ACL = &kimv1.ACL{AllowedCIDRs: []string{"198.51.100.0/24"}}
	s.Expect(s.step()).To(Succeed())
	record, _ := s.LastApplied(s.Input)
	rt := s.Runtime

	for path, field := range fieldsOf("", reflect.ValueOf(&rt.Spec.Shoot).Elem()) {
		if slices.Contains(notInputs, path) {
			continue
		}
		held := reflect.ValueOf(field.Interface())
		field.SetZero()
		randfill.NewWithSeed(1).NilChance(0).Funcs(samples...).Fill(field.Addr().Interface())
		s.Expect(s.Unlike(rt, record)).NotTo(BeEmpty(), "a change of %s would reach no Shoot: add it to the inputs of a part, or to notInputs", path)
		field.Set(held)
		s.Expect(s.Unlike(rt, record)).To(BeEmpty())
	}
}

// fieldsOf looks into the structs that only group fields.
func fieldsOf(prefix string, group reflect.Value) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for description, field := range group.Fields() {
		path := prefix + description.Name
		if field.Kind() != reflect.Struct || field.Type() == reflect.TypeFor[kimv1.OIDCConfig]() {
			fields[path] = field
			continue
		}
		maps.Copy(fields, fieldsOf(path+".", field))
	}
	return fields
}

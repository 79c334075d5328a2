package e2e_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

func tryCalendar(spec string) error {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s, kind: RolloutCalendar, metadata: {name: quiet, namespace: %s}, spec: {%s}}", kimv1.GroupVersion, kimv1.Namespace, spec)
	Expect(yaml.Unmarshal([]byte(text), object)).To(Succeed())
	return world.KCP.Create(ctx, object)
}

var _ = Describe("A rollout", func() {
	BeforeEach(func() { Expect(world.PublishOperator(ctx)).To(Succeed()) })

	It("waits for the end of a freeze, tells the customers when, and goes on in an emergency", func() {
		startOperator()
		frozen, free := healthyFleet(1)[0], provision(sample("gcp"), onSharedCluster)
		awaitHealth(free)
		today := time.Now().UTC().Truncate(24 * time.Hour)
		end := today.AddDate(0, 0, 10)
		Expect(tryCalendar(fmt.Sprintf("timeZone: UTC, include: {providers: [aws]}, freezes: [{start: %s, end: %s, reason: sales}]", today.Format(time.DateOnly), end.Format(time.DateOnly)))).To(Succeed())
		opens := end.AddDate(0, 0, 1)
		expireKubernetesAt("1.34", today.AddDate(0, 0, 5))
		Eventually(inKCPAlone).WithArguments(0, "calendars").Should(And(
			ContainSubstring("quiet is closed until %s 00:00 UTC, for 1 Runtime", opens.Format(time.DateOnly)), ContainSubstring("Gardener upgrades Kubernetes 1.34.3 in aws by force")))
		Expect(kimctl(0, "status")).To(ContainSubstring("1 overrun freeze"))

		Expect(kimctl(0, "rollout", "--all", "--name=image", "--image-version="+badImage, "--yes", "--wait=false", atOnce)).To(And(
			ContainSubstring("Expected end: %s 00:20 UTC", opens.Format(time.DateOnly)), ContainSubstring("Waits for a calendar: "+frozen.Name), ContainSubstring("by force")))
		awaitRollout("image", `^Waiting Calendar: .* has a freeze .* \(sales\)$`)
		Expect(machinesOf(frozen, free)).To(HaveExactElements(HaveSuffix(goodImage), HaveSuffix(badImage)))
		Expect(csv.NewReader(strings.NewReader(kimctl(0, "rollouts", "image", "-o=csv"))).ReadAll()).To(ConsistOf(
			ContainElement("expectedStart"), ContainElements(frozen.Name, "Waiting", opens.Format(time.RFC3339)), ContainElements(free.Name, "Done")))
		Expect(inKCPAlone(0, "rollouts", "image")).To(MatchRegexp(`(?s)%s .* Waiting +-.*it is not known`, frozen.Name))

		kimctl(0, "rollouts", "emergency", "image", "CVE-2030-1", "--yes")
		awaitRollout("image", `^Completed Completed: An emergency.* 2 updated`)
	})

	It("takes exactly the clusters that the filters pick, without those that are excluded", func() {
		startOperator()
		fleet := append(healthyFleet(2), provision(sample("gcp"), onSharedCluster))
		awaitHealth(fleet[2])
		Expect(kimctl(1, "rollout", "--all", "--exclude=typo", "--image-version="+badImage)).To(ContainSubstring(`--exclude: no Runtime`))
		Expect(kimctl(0, "rollout", "--all", "--exclude-seed=typo", "--image-version="+badImage, "--dry-run", "--sample=1")).To(And(
			ContainSubstring(`No Runtime has "typo" in exclude.seeds`), ContainSubstring("not about 2 other Shoots")))
		kimctl(0, "rollout", "--version=1877.8", "--exclude-provider=gcp", "--exclude="+fleet[0].Name, "--name=some", "--image-version="+badImage, "--yes", atOnce)
		Expect(machinesOf(fleet...)).To(HaveExactElements(HaveSuffix(goodImage), HaveSuffix(badImage), HaveSuffix(goodImage)))
		Expect(verdictOf("some")).To(HaveSuffix("1 updated, 0 failed, 0 skipped; 0 still lack the change"))
		Expect(patchRollout("some", `{"exclude":null}`)).To(MatchError(ContainSubstring("immutable")))

		startRollout("typo", "change: {pendingDifferences: true, fields: [logn]}, stages: [{name: all}]")
		awaitRollout("typo", `^Halted CheckFailed: spec.change.fields: unknown field "logn"`)
	})

	It("has no calendar that KCP cannot read", func() {
		for spec, cause := range map[string]string{
			`timeZone: Europe/Berln, hours: [{days: [Monday]}]`: "must be the name of a time zone",
			`timeZone: "+01:00", hours: [{days: [Monday]}]`:     "must be the name of a time zone",
			`timeZone: UTC`:                         "set hours, freezes or both",
			`timeZone: UTC, hours: [{days: [Mon]}]`: `Unsupported value: "Mon"`,
			`timeZone: UTC, hours: [{days: [Monday], start: "16:00", end: "08:00"}]`: "end is before start",
			`timeZone: UTC, hours: [{days: [Monday], start: "8", end: "9"}]`:         "must be a time of day",
			`timeZone: UTC, freezes: [{start: 2030-12-20, end: 2030-01-06}]`:         "end must be after start",
			`timeZone: UTC, freezes: [{start: 2030-02-30, end: 2030-03-06}]`:         "must be a day such as",
			`timeZone: UTC, include: {names: []}, hours: [{days: [Monday]}]`:         "at least 1 item",
		} {
			Expect(tryCalendar(spec)).To(MatchError(ContainSubstring(cause)), spec)
		}
		Expect(tryCalendar(`timeZone: America/New_York, hours: [{days: [Friday], start: "22:00", end: "06:00", overnight: true}], freezes: [{start: 2030-12-24, end: 2030-12-24}]`)).To(Succeed())
		install(world.KCP, "samples/calendar.yaml")
	})
})

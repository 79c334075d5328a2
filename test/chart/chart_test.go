// Package chart_test renders the Helm chart with Helm 3 and 4. Its installation needs a landscape, and is checked in test/e2e.
package chart_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kyma-project/kim/internal/document"
)

func TestChart(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Chart")
}

const (
	chart      = "../../config/chart"
	withConfig = "--set-file=config=../../config/samples/operator/config.yaml"
	// Without the CRDs, which take most of the time.
	withMonitoring = "--set=monitoring=true,crds=false"
)

// A helm is the name of one of the binaries.
type helm string

func (h helm) run(args ...string) (output []byte, complaints string, err error) {
	var stderr bytes.Buffer
	command := exec.Command("../../bin/"+string(h), args...)
	command.Env, command.Stderr = []string{"HOME=" + GinkgoT().TempDir()}, &stderr
	output, err = command.Output()
	return output, stderr.String(), err
}

func templateOf(chart string, flags ...string) []string {
	return append([]string{"template", "kim", chart, "--namespace=kcp-system", "--kube-version=1.34.0"}, flags...)
}

// render returns the objects by KIND/NAME, and expects no warning but that of the links in a checkout.
func (h helm) render(chart string, flags ...string) map[string][]byte {
	GinkgoHelper()
	output, complaints, err := h.run(templateOf(chart, flags...)...)
	Expect(err).NotTo(HaveOccurred(), complaints)
	Expect(slices.DeleteFunc(slices.Collect(strings.Lines(complaints)), func(line string) bool { return strings.Contains(line, "symbolic link") })).To(BeEmpty())
	documents, err := document.Read(bytes.NewReader(output))
	Expect(err).NotTo(HaveOccurred())
	objects := map[string][]byte{}
	for _, text := range documents {
		object := decode[metav1.PartialObjectMetadata](text)
		objects[object.Kind+"/"+object.Name] = text
	}
	return objects
}

func (h helm) refusal(chart string, flags ...string) string {
	GinkgoHelper()
	_, complaints, err := h.run(templateOf(chart, flags...)...)
	Expect(err).To(HaveOccurred(), "%v", flags)
	return complaints
}

func decode[T any](text []byte) (object T) {
	GinkgoHelper()
	Expect(json.Unmarshal(text, &object)).To(Succeed())
	return object
}

func write(path, text string) string {
	GinkgoHelper()
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

type rule struct {
	Alert, Record, Expr, For string
	Labels, Annotations      map[string]string
}

func rulesIn(text []byte) map[string]rule {
	GinkgoHelper()
	var object struct {
		Spec struct{ Groups []struct{ Rules []rule } }
	}
	Expect(yaml.Unmarshal(text, &object)).To(Succeed())
	rules := map[string]rule{}
	for _, r := range object.Spec.Groups[0].Rules {
		rules[r.Alert+r.Record] = r
	}
	return rules
}

var _ = DescribeTableSubtree("The chart", func(h helm) {
	It("runs the console only on request, with the role kim-viewer alone", func() {
		usual := h.render(chart, withConfig, "--set=crds=false")
		with := h.render(chart, withConfig, "--set=crds=false,console.enabled=true,console.gardenerDashboardURL=https://dashboard.example.org", "--set-literal=console.title=live: \"$(EU)\"")
		added := slices.DeleteFunc(slices.Collect(maps.Keys(with)), func(name string) bool { return usual[name] != nil })
		Expect(added).To(ConsistOf("Deployment/kim-console", "Service/kim-console", "ServiceAccount/kim-console", "RoleBinding/kim-console"))
		Expect(decode[appsv1.Deployment](with["Deployment/kim-console"]).Spec.Template.Spec.Containers[0].Args).To(Equal([]string{
			"console", "--shared", "--listen=:8443", `--title=live: "$$(EU)"`, "--gardener-dashboard-url=https://dashboard.example.org",
		}))
		Expect(h.refusal(chart, withConfig, "--set=console.gardenerDashboardURL=dashboard.example.org")).To(ContainSubstring("gardenerDashboardURL"))
	})

	It("passes the linter, and renders each option", func() {
		options := []string{withConfig, "--set=monitoring=true,metrics.certificateSecret=tls", "--set=extraArgs={--dedicated-audit-logging-enabled}"}
		for _, flags := range [][]string{{withConfig}, options} {
			output, complaints, err := h.run(append([]string{"lint", "--strict", chart, "--namespace=kcp-system", "--kube-version=1.34.0"}, flags...)...)
			Expect(err).NotTo(HaveOccurred(), "%s%s", output, complaints)
		}
		Expect(h.render(chart, options...)).To(And(
			HaveKey("PrometheusRule/kim"), HaveKeyWithValue("ServiceMonitor/kim", ContainSubstring(`"scheme":"https"`)), HaveKey("ClusterRoleBinding/kim-metrics-auth"),
			HaveKey("ValidatingAdmissionPolicy/kim-protected-runtimes"), HaveKey("Role/kim-dedicated-audit-logging"), Not(HaveKey("Role/kim-runtime-bootstrapper")),
			HaveKeyWithValue("Deployment/kim", ContainSubstring("--metrics-cert-path"))))
	})

	It("refuses bad values with their cause", func() {
		utf16 := write(filepath.Join(GinkgoT().TempDir(), "config.yaml"), "\xff\xfea\x00:\x00")
		for flag, words := range map[string]string{
			"--set=replica=1":              "'replica' not allowed",
			"--set=maxDeletionsPerHour=-1": "maxDeletionsPerHour",
			"--namespace=other":            "pass --namespace kcp-system",
			"--set=metrics.certificateSecret=tls,metrics.secure=false": "needs metrics.secure",
			"--set=extraArgs={--metrics-secure}":                       "the chart sets --metrics-secure itself",
			"--set-file=config=" + utf16:                               "is not in UTF-8",
			"--set-literal=config=config.yaml":                         "use --set-file",
			"--set=alerts.thresholds.KimDown=1":                        "'KimDown' not allowed",
			"--set=alerts.thresholds.KimRuntimeStuck=45m":              "KimRuntimeStuck",
			"--set=alerts.for.KimSick=5m":                              "there is no alert KimSick",
			"--set=alerts.for.KimDown=5":                               "KimDown",
			"--set=alerts.runbookURL=wiki/kim":                         "runbookURL",
			`--set=podLabels.app\.kubernetes\.io/name=other`:           "app.kubernetes.io/name",
		} {
			Expect(h.refusal(chart, withConfig, withMonitoring, flag)).To(ContainSubstring(words))
		}
		Expect(h.refusal(chart)).To(ContainSubstring("the value config is required"))
	})

	It("is a dependency that a condition switches, with its configuration as a mapping or as a text", func() {
		parent := GinkgoT().TempDir()
		_, complaints, err := h.run("package", chart, "--destination", filepath.Join(parent, "charts"))
		Expect(err).NotTo(HaveOccurred(), complaints)
		write(filepath.Join(parent, "Chart.yaml"), `{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: kim, alias: manager, version: "*", condition: manager.enabled}]}`)
		write(filepath.Join(parent, "values.yaml"), `{global: {tier: test}, manager: {enabled: true, crds: false, config: {converter: {}}, auditTenants: "aws: {}", maintenanceWindows: null}}`)

		Expect(decode[corev1.ConfigMap](h.render(parent)["ConfigMap/kim-config"]).Data).To(Equal(map[string]string{"converter_config.json": "converter: {}", "audit-tenants.yaml": "aws: {}"}))
		Expect(h.render(parent, "--set=manager.enabled=false")).To(BeEmpty())
		Expect(h.refusal(parent, "--set=manager.enable=true")).To(ContainSubstring("'enable' not allowed"))
	})

	It("labels what other systems select", func() {
		objects := h.render(chart, withConfig, withMonitoring, "--set=monitoringLabels.release=prometheus,podLabels.team=kyma")
		for _, name := range []string{"ServiceMonitor/kim", "PrometheusRule/kim", "ConfigMap/kim-dashboard"} {
			Expect(decode[metav1.PartialObjectMetadata](objects[name]).Labels).To(And(HaveLen(2), HaveKeyWithValue("release", "prometheus")), name)
		}
		Expect(decode[appsv1.Deployment](objects["Deployment/kim"]).Spec.Template.Labels).To(Equal(map[string]string{"app.kubernetes.io/name": "kim", "team": "kyma"}))
	})

	It("has the tested alert rules by default, and takes their thresholds from values", func() {
		plain, err := os.ReadFile("../../config/prometheus/rules.yaml")
		Expect(err).NotTo(HaveOccurred())
		Expect(rulesIn(h.render(chart, withConfig, withMonitoring)["PrometheusRule/kim"])).To(Equal(rulesIn(plain)))
		Expect(rulesIn(h.render(chart, withConfig, withMonitoring, "--set=alerts=null")["PrometheusRule/kim"])).To(Equal(rulesIn(plain)))

		values := write(filepath.Join(GinkgoT().TempDir(), "values.yaml"), `alerts: {runbookURL: "https://wiki.example.org/kim?page=1", labels: {team: kyma}, for: {KimDown: 1m},
  thresholds: {KimGardenFailing: 0.25, KimVersionExpiring: 5184000, KimRuntimeFailed: 0}, outage: {clusters: 30, share: 0.1}}`)
		rules := rulesIn(h.render(chart, withConfig, withMonitoring, "--values="+values)["PrometheusRule/kim"])
		const entry = "https://wiki.example.org/kim?page=1#kimdown"
		Expect(rules["KimDown"]).To(And(HaveField("For", "1m"), HaveField("Labels", map[string]string{"severity": "critical", "team": "kyma"}),
			HaveField("Annotations", And(HaveKeyWithValue("runbook", entry), HaveKeyWithValue("runbook_url", entry)))))
		Expect(rules["KimGardenFailing"].Expr).To(HaveSuffix("[10m])) > 0.25\n"))
		Expect(rules["KimVersionExpiring"].Expr).To(HaveSuffix("- time() < 5184000"))
		Expect(rules["KimRuntimeFailed"].Expr).To(HaveSuffix(") > 0"))
		Expect(rules["kim:seed_outage"].Expr).To(Equal("sum by (seed) (kim:runtimes_sick) >= 30 >= sum by (seed) (kim:runtimes_awake) * 0.1"))
		Expect(rules["kim:region_outage"].Expr).To(MatchRegexp(`(?s)>= 30 >= .* \* 0.1\).*>= 2\n.*>= 30\)`))
	})

	It("gives the registry cache's listener a Service, on the port that it has", func() {
		const on = "--registry-cache-config-controller-enabled"
		with := func(args string) map[string][]byte {
			return h.render(chart, withConfig, "--set=crds=false,extraArgs={"+args+"}")
		}
		for args, port := range map[string]int{on: 8082, on + "=true,--registry-cache-listener-port=:9000": 9000} {
			objects := with(args)
			service, policy := decode[corev1.Service](objects["Service/kim-registry-cache"]), decode[networkingv1.NetworkPolicy](objects["NetworkPolicy/kim-registry-cache"])
			Expect(service.Spec.Selector).To(Equal(decode[appsv1.Deployment](objects["Deployment/kim"]).Spec.Template.Labels))
			Expect([]int{service.Spec.Ports[0].TargetPort.IntValue(), policy.Spec.Ingress[0].Ports[0].Port.IntValue()}).To(HaveEach(port))
		}
		for _, args := range []string{"--dry-run", on + "=false", on + ",--registry-cache-listener-port=0"} {
			Expect(with(args)).NotTo(HaveKey("Service/kim-registry-cache"), args)
		}
	})
}, Entry("with Helm 4", helm("helm")), Entry("with Helm 3", helm("helm3")))

package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/test/landscape"
)

// startPrometheus scrapes the operator as the ServiceMonitor would, until the spec ends.
func startPrometheus(operator *landscape.Operator) (query func(string) (model.Value, error)) {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	settings := fmt.Sprintf("scrape_configs: [{job_name: kim, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]", operator.MetricsAddress)
	Expect(os.WriteFile(filepath.Join(dir, "prometheus.yaml"), []byte(settings), 0o600)).To(Succeed())
	address, err := landscape.FreeAddress()
	Expect(err).NotTo(HaveOccurred())
	session, err := gexec.Start(exec.Command("prometheus", "--config.file", filepath.Join(dir, "prometheus.yaml"),
		"--storage.tsdb.path", dir, "--web.listen-address", address, "--log.level=warn"), GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { Eventually(session.Kill()).Should(gexec.Exit()) })
	c, err := promapi.NewClient(promapi.Config{Address: "http://" + address})
	Expect(err).NotTo(HaveOccurred())
	return func(expression string) (model.Value, error) {
		value, _, _, err := promv1.NewAPI(c).Query(ctx, expression, time.Now())
		return value, err
	}
}

var _ = Describe("Monitoring", func() {
	const prefix = "infrastructure_manager_im_"

	It("reports the fleet as it is, and forgets what is gone", func() {
		operator := startManager()
		good, stuck := provision(sample("aws"), onSharedCluster), create(sample("no-seed"))
		update(good, maximum(11))
		Eventually(current(good)).Should(beReady())
		editShoot(good, func(live *gardener.Shoot) { live.Spec.Provider.Workers[0].Maximum = 12 })
		for _, line := range []string{
			`runtime_state{message="SeedNotFound",provider="aws",runtimeId="STUCK",runtimeName="STUCK",shoot="STUCK",state="Failed"} 1`,
			`runtime_state_duration_seconds{provider="aws",reason="SeedNotFound",region="eu-west-2",runtimeName="STUCK",seed="",state="Failed"} `,
			`gardener_clusters_state{reason="KubeconfigSecretCreated",runtimeId="GOOD",shoot="GOOD",state="Ready"} 1`,
			`runtime_time_to_ready_seconds_count{operation="create",provider="aws"} 1` + "\n",
			`runtime_time_to_ready_seconds_count{operation="update",provider="aws"} 1` + "\n",
			`shoots_out_of_sync{provider="aws"} 1`, `shoots_out_of_sync{provider="gcp"} 0`,
			`usable_seeds{provider="aws",region="eu-central-1"} 1`, `usable_seeds{provider="aws",region="eu-west-2"} 0`,
			"seed_cache_stale_seconds 0\n",
		} {
			Eventually(metricsOf(operator)).Should(ContainSubstring(prefix + strings.NewReplacer("GOOD", good.Name, "STUCK", stuck.Name).Replace(line)))
		}
		Expect(operator.Metrics(ctx)).To(And(ContainSubstring("\nunexpected_stops_total 1\n"),
			MatchRegexp(`kubeconfig_expiration\{expirationDuration="86400",expires="\d{10}",rotationDuration="51840",runtimeId="%s"`, good.Name)))

		By("counting each operation once, with the result that KEB sees")
		update(good, machine("no-such-type"))
		Eventually(current(good)).Should(be(kimv1.StateFailed, kimv1.ReasonUpdateErr))
		deprovision(good)
		deprovision(stuck)
		Eventually(metricsOf(operator)).ShouldNot(ContainSubstring(good.Name))
		for series, count := range map[[2]string]int{
			{"create", "succeeded"}: 1, {"create", "failed"}: 1, {"update", "succeeded"}: 1, {"update", "failed"}: 1, {"delete", "succeeded"}: 2, {"delete", "failed"}: 0,
		} {
			Eventually(metricsOf(operator)).Should(ContainSubstring(`runtime_operation_duration_seconds_count{operation=%q,plan="aws",provider="aws",result=%q} %d`+"\n", series[0], series[1], count))
		}

		By("failing to repair the seed cache for a while")
		inject(landscape.Fault{Status: 500}, isWrite, of("configmaps"))
		Expect(world.KCP.Delete(ctx, find[corev1.ConfigMap](world.KCP, kimv1.Namespace, "gardener-seeds-cache"))).To(Succeed())
		Eventually(metricsOf(operator)).Should(MatchRegexp(`seed_cache_stale_seconds (0\.|[1-9])`))
		world.Traffic.Inject(nil)
		Eventually(metricsOf(operator)).Should(ContainSubstring("seed_cache_stale_seconds 0\n"))
	})

	It("gives a real Prometheus data for every panel of the dashboard and every metric in the alerts", Label("install"), func() {
		if _, err := exec.LookPath("prometheus"); err != nil {
			Skip("prometheus is not on the PATH")
		}
		query := startPrometheus(startManager("--leader-elect"))
		Eventually(query).WithArguments(`up{job="kim"} == 1`).ShouldNot(BeEmpty())
		create(sample("no-seed"))
		Eventually(query).WithArguments(prefix + "runtime_operation_duration_seconds_count == 0").ShouldNot(BeEmpty())
		rt := provision(sample("aws"), onSharedCluster)
		update(rt, maximum(11))
		Eventually(current(rt)).Should(beReady())
		sicken(rt)
		expireKubernetesAt("1.34", time.Now().AddDate(0, 0, 20))
		startRollout("halted", "change: {kubernetesVersion: 1.34.99}, stages: [{name: all}]")

		var dashboard struct {
			Templating struct{ List []struct{ Query string } }
			Panels     []struct {
				Title   string
				Targets []struct{ Expr string }
			}
		}
		text, err := config.Files.ReadFile("prometheus/dashboard.json")
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(text, &dashboard)).To(Succeed())
		Expect(dashboard.Panels).NotTo(BeEmpty())
		variables := strings.NewReplacer("$__rate_interval", "5m", "$__range", "30d", "$provider", "aws", "$region", ".*", "$seed", "(aws-frankfurt|)")
		for _, variable := range dashboard.Templating.List[1:] {
			parts := regexp.MustCompile(`^label_values\((.*), (\w+)\)$`).FindStringSubmatch(variables.Replace(variable.Query))
			Eventually(query).WithArguments(parts[1]).Should(ContainElement(HaveField("Metric", HaveKey(model.LabelName(parts[2])))), variable.Query)
		}
		for _, panel := range dashboard.Panels {
			// NaN, the quantile of no observations, is not above anything.
			expression := "(" + variables.Replace(panel.Targets[0].Expr) + ") >= 0"
			Eventually(query).WithArguments(expression).ShouldNot(BeEmpty(), panel.Title)
		}

		text, err = config.Files.ReadFile("prometheus/rules.yaml")
		Expect(err).NotTo(HaveOccurred())
		names := regexp.MustCompile(`(infrastructure_manager|leader_election)_\w+`).FindAllString(string(text), -1)
		Expect(names).NotTo(BeEmpty())
		for _, name := range names {
			// A scrape that outlasts the interval fails, and Prometheus then hides every series until the next one.
			Eventually(query).WithArguments(name+`{job="kim"}`).ShouldNot(BeEmpty(), name)
		}
	})
})

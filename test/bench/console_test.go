package bench_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"strings"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/browser"
	"github.com/kyma-project/kim/test/landscape"
)

// A visitor has opened a console's link.
type visitor struct {
	*rig
	base   string
	client *http.Client
}

// BenchmarkConsole has 20 live tabs on a fleet in which something changes all the time, so that no page profits long from an earlier one.
func BenchmarkConsole(b *testing.B) {
	r, count := newRig(b, 0), size("N", 10000)
	fleet := r.load(count, "")
	r.stir(fleet)
	kubeconfig, err := r.Account(b.Context(), "console", "kim-viewer")
	r.Expect(err).NotTo(HaveOccurred())
	began := time.Now()
	console, err := r.StartConsole(b.Context(), kubeconfig)
	r.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(console.Kill)
	jar, err := cookiejar.New(nil)
	r.Expect(err).NotTo(HaveOccurred())
	base, link, _ := strings.Cut(console.URL, "/?")
	v := visitor{rig: r, base: base, client: &http.Client{Jar: jar}}
	r.Eventually(func() int { status, _ := v.get("/?" + link); return status }).WithPolling(200 * time.Millisecond).Should(Equal(http.StatusOK))
	r.report(fmt.Sprintf("Start over %d Runtimes, until the first page", count), time.Since(began).Seconds(), "s")

	subject := fleet[count/2]
	pages := []string{
		"/", "/?since=24h", "/fleet", "/fleet?provider=aws,gcp&health=sick&sort=-account", "/fleet?sort=version&page=100", "/search?q=https://api.nowhere.example.org",
		"/runtimes/" + subject.Name, "/map", "/map?by=version", "/seeds/" + r.seeds["eu-central-1"], "/versions", "/rollouts", "/rollouts/everything", "/deletions",
	}
	r.Traffic.Reset()
	for i := range 19 {
		v.follow(pages[i%len(pages)], nil)
	}
	views := make(chan string, 1000)
	v.follow("/fleet?q="+subject.Name, views)
	cpuBefore, _ := r.usage(console.Process)
	began = time.Now()
	go r.keepChanging(fleet[:count/10])

	for _, page := range pages {
		v.measure(page)
	}
	v.measureDelay(subject, views)
	cpu, peak := r.usage(console.Process)
	r.report("CPU meanwhile", (cpu-cpuBefore).Seconds()/time.Since(began).Seconds(), "core")
	r.enforce("Peak memory, with the start and 20 streams", peak, "MiB", 300)
	r.enforce("Requests to KCP for the pages", float64(len(r.Traffic.Requests(func(request landscape.Request) bool { return !request.Watch && request.Resource != "" }))), "", 0)
	if os.Getenv(browser.Pictures) != "" {
		v.inspect(console.URL, pages)
	}
}

// stir gives the fleet more Seeds and versions, outages, deletions, and a rollout over all of it that has come to a third.
func (r *rig) stir(fleet []*kimv1.Runtime) {
	ctx := r.b.Context()
	everything := &kimv1.RuntimeRollout{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: "everything"}, Spec: kimv1.RuntimeRolloutSpec{
		Change: kimv1.RolloutChange{KubernetesVersion: "1.34.5"}, Stages: []kimv1.RolloutStage{{Name: "first", Limit: new(intstr.FromString("50%"))}, {Name: "rest"}},
	}}
	r.Expect(r.KCP.Create(ctx, everything)).To(Succeed())
	done := len(fleet) / 3
	everything.Status = kimv1.RuntimeRolloutStatus{Phase: kimv1.PhaseProgressing, Stage: "first", Stages: []kimv1.RolloutStageStatus{
		{Name: "first", Done: done, Waiting: len(fleet)/2 - done}, {Name: "rest", Waiting: len(fleet) / 2},
	}}
	r.Expect(r.KCP.Status().Update(ctx, everything)).To(Succeed())
	record, err := json.Marshal(kimv1.RolloutRecord{UID: everything.UID, Stage: "first", State: kimv1.RolloutDone, StartTime: metav1.Now()})
	r.Expect(err).NotTo(HaveOccurred())
	for i, rt := range fleet[:done] {
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, kimv1.AnnotationRolloutPrefix+everything.Name, record)
		r.Expect(r.KCP.Patch(ctx, named(rt), client.RawPatch(types.MergePatchType, patch))).To(Succeed())
		// The landscape has one Seed for each provider. A real one has many more, and the map a tile for each.
		patch = fmt.Appendf(nil, `{"status":{"shoot":{"seed":"seed-%d","kubernetesVersion":%q}}}`, i%120, []string{"1.33.5", "1.33.8", "1.34.3", "1.34.5"}[i/120%4])
		r.Expect(r.KCP.Status().Patch(ctx, named(rt), client.RawPatch(types.MergePatchType, patch))).To(Succeed())
		switch {
		case i%6 == 0:
			r.Expect(r.setHealth(rt, kimv1.HealthUnhealthy)).To(Succeed())
		case i%30 == 1:
			r.Expect(r.KCP.Delete(ctx, named(rt))).To(Succeed())
		}
	}
}

func named(rt *kimv1.Runtime) *kimv1.Runtime {
	return &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: rt.Name}}
}

func (r *rig) setHealth(rt *kimv1.Runtime, health kimv1.Health) error {
	check := gardener.ConditionTrue
	if health == kimv1.HealthUnhealthy {
		check = gardener.ConditionFalse
	}
	patch := fmt.Appendf(nil, `{"status":{"shoot":{"health":%q,"conditions":[{"type":"EveryNodeReady","status":%q,"message":"1 of 3 nodes is not ready"}]}}}`, health, check)
	return r.KCP.Status().Patch(r.b.Context(), named(rt), client.RawPatch(types.MergePatchType, patch))
}

// keepChanging writes five statuses a second, until the benchmark ends.
func (r *rig) keepChanging(fleet []*kimv1.Runtime) {
	for i, tick := 0, time.Tick(200*time.Millisecond); r.b.Context().Err() == nil; i++ {
		<-tick
		if err := r.setHealth(fleet[i%len(fleet)], kimv1.Healths[(i+i/len(fleet))%4]); err != nil && r.b.Context().Err() == nil {
			r.b.Error(err)
		}
	}
}

func (v visitor) request(path, accept string) *http.Response {
	request, err := http.NewRequestWithContext(v.b.Context(), http.MethodGet, v.base+path, nil)
	v.Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Accept", accept)
	response, err := v.client.Do(request)
	v.Expect(err).NotTo(HaveOccurred())
	return response
}

func (v visitor) get(path string) (status int, body []byte) {
	response := v.request(path, "text/html")
	body, err := io.ReadAll(response.Body)
	v.Expect(err).NotTo(HaveOccurred())
	v.Expect(response.Body.Close()).To(Succeed())
	return response.StatusCode, body
}

// follow reads a stream until the benchmark ends, and passes its data on if there is a channel.
func (v visitor) follow(path string, views chan<- string) {
	response := v.request(path, "text/event-stream") //nolint:bodyclose // The benchmark's context ends it.
	v.Expect(response.StatusCode).To(Equal(http.StatusOK))
	go func() {
		lines := bufio.NewScanner(response.Body)
		for lines.Buffer(nil, 1<<20); lines.Scan(); {
			if views != nil && bytes.HasPrefix(lines.Bytes(), []byte("data: {")) {
				views <- lines.Text()
			}
		}
	}()
}

// measure spreads its requests, so that they meet every phase of the second in which the console takes up new facts.
func (v visitor) measure(page string) {
	var took []time.Duration
	var largest int
	for tick := time.Tick(230 * time.Millisecond); len(took) < 21; <-tick {
		began := time.Now()
		status, body := v.get(page)
		took, largest = append(took, time.Since(began)), max(largest, len(body))
		v.Expect(status == http.StatusOK || status == http.StatusNotFound && strings.Contains(page, "nowhere")).To(BeTrue(), "%s: %d", page, status)
	}
	v.report(page+", median of 21", median(took), "s")
	v.reportTime("  slowest", took[len(took)-1].Seconds(), 0.2)
	v.enforce("  size", float64(largest)/1000, "kB", 150)
}

func (v visitor) measureDelay(subject *kimv1.Runtime, views <-chan string) {
	var took []time.Duration
	for tick := time.Tick(1700 * time.Millisecond); len(took) < 11; <-tick {
		health := []kimv1.Health{kimv1.HealthHibernated, kimv1.HealthMigrating}[len(took)%2]
		began := time.Now()
		v.Expect(v.setHealth(subject, health)).To(Succeed())
		v.Eventually(views).Should(Receive(ContainSubstring(string(health))))
		took = append(took, time.Since(began))
	}
	v.report("From a change in KCP to the stream, median of 11", median(took), "s")
	v.reportTime("  slowest", took[len(took)-1].Seconds(), 2)
}

func (v visitor) inspect(link string, pages []string) {
	tab, err := browser.Start(v.b.Context())
	v.Expect(err).NotTo(HaveOccurred())
	defer tab.Close()
	v.Expect(tab.Inspect("large-0", link)).To(BeEmpty())
	for i, page := range pages[1:] {
		v.Expect(tab.Inspect(fmt.Sprint("large-", i+1), v.base+page)).To(BeEmpty())
	}
}

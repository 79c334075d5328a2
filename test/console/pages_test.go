package console_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/landscape"
)

var _ = Describe("The pages", Ordered, ContinueOnFailure, func() {
	var s *site
	// command is what a page offers, for a console that was given a kubeconfig.
	command := func(words string) string { return "kimctl --kubeconfig=" + viewer + " " + words }

	BeforeAll(func() {
		storeFleet()
		s = open("--gardener-dashboard-url", "https://dashboard.example.org/", "--gardener-project-name=")
	})

	It("has one line for each cause that needs a person, and for an outage too", func() {
		now := s.get("/")
		Expect(now.texts("#problems li > a")).To(Equal([]string{
			"The deletion brake has tripped", "The Seed virginia is unavailable", "Most clusters on the Seed tokyo are sick", "Sick: EveryNodeReady is false",
			"Failed: ERR_INFRA_QUOTA_EXCEEDED", "Gardener will upgrade Kubernetes 1.34.3 by force",
		}))
		Expect(now.texts("#problems li > a + span")).To(Equal([]string{"held", "5 Runtimes", "4 Runtimes", "sick", "2 Runtimes", "3 Runtimes"}))
		Expect(now).To(And(
			say("#problems li", "virginia", command("seeds --seed virginia")),
			say("#exceptions li", "Suspended", "2 Runtimes", "A go-live", "sre@example.org"),
			say("#rollouts", "upgrade", "The stage canary soaks")))
	})

	It("sums up what has changed in a shift", func() {
		Expect(s.get("/?since=1h")).To(say("#changes", "No Runtime has had an operation or an event"))
		Expect(s.get("/").texts("#changes .tally li")).To(Equal([]string{"Health turned Unhealthy 1"}))
		Expect(s.get("/?since=24h").texts("#changes .tally li")).To(ConsistOf("Health turned Unhealthy 1", "Administrators changed 1"))
	})

	It("leads from each count to just as many Runtimes", func() {
		count, followed := regexp.MustCompile(`^(\d+)\b|\s(\d+)$`), 0
		for _, path := range append(strings.Fields("/?since=24h /fleet?region=us-east-1 /fleet?q=ring"), pagePaths()...) {
			s.get(path).find(`main a[href^="/fleet"]:not(.id):not(dd a):not(.chip):not([aria-current])`).Each(func(_ int, link *goquery.Selection) {
				text, href := strings.TrimSpace(link.Text()), link.AttrOr("href", "")
				if last := link.Find("span + b"); last.Length() > 0 {
					text = last.Text()
				}
				// A second value of one filter adds its Runtimes to those of the first.
				if match := count.FindStringSubmatch(text); match != nil && strings.Count(href, "region=") < 2 {
					followed++
					Expect(s.get(href).texts("h1")).To(ConsistOf(HavePrefix(match[1]+match[2]+" Runtime")), "%q on %s, which leads to %s", link.Text(), path, href)
				}
			})
		}
		Expect(followed).To(BeNumerically(">", 80))
	})

	It("filters, sorts and pages the fleet by its address alone", func() {
		first := s.get("/fleet")
		Expect(first.texts("tbody th")).To(HaveLen(50))
		Expect(s.get(first.link("#next")).texts("tbody th")).To(HaveLen(23))
		Expect(s.get("/fleet?page=99").texts("tbody th")).To(HaveLen(23))
		sick := s.get("/fleet?health=SICK&seed=tokyo,frankfurt&sort=-name")
		Expect(sick.texts("tbody th")).To(Equal([]string{"sick", "jp-3", "jp-2", "jp-1", "jp-0"}))
		Expect(sick.texts("#facet-seed li")).To(Equal([]string{"virginia 5", "tokyo 4", "frankfurt 1"}))
		Expect(s.get(sick.link(`.chip:contains("tokyo")`)).texts("tbody th")).To(Equal([]string{"sick"}))
		Expect(s.get("/fleet?plan=none")).To(have(http.StatusOK, "0 Runtimes", "No Runtime matches"))
	})

	DescribeTable("sends the CSV that kimctl prints", func(path string, args ...string) {
		code, printed := run(append(args, "-o", "csv", "--kubeconfig", viewer)...)
		Expect(code).To(BeZero(), printed)
		file := s.get(s.get(path).link("#csv"))
		Expect(file.Header.Get("Content-Disposition")).To(HavePrefix("attachment"))
		Expect(file.Body).To(Equal(printed))
		Expect(strings.Count(printed, "\n")).To(BeNumerically(">", 5))
	},
		Entry("for all pages of the fleet", "/fleet?page=2", "get"),
		Entry("for a filter and an order", "/fleet?health=sick&sort=seed", "get", "--health=sick", "--sort-by=seed"),
		Entry("for a Seed", "/seeds/virginia", "get", "--seed=virginia"),
	)

	DescribeTable("finds any name from a ticket", func(text, path string) {
		Expect(s.get("/search?q=" + url.QueryEscape(text))).To(And(HaveField("Status", http.StatusOK), HaveField("Path", path)))
	},
		Entry(nil, "sick", "/runtimes/sick"),
		Entry(nil, " C-Sick\u200b. ", "/runtimes/sick"),
		Entry(nil, "“shoot--kyma--c-sick”", "/runtimes/sick"),
		Entry(nil, "<https://api.sick.kyma.example.org/version>", "/runtimes/sick"),
		Entry(nil, "`instance-sick`", "/runtimes/sick"),
		Entry(nil, "sub-sick", "/runtimes/sick"),
		Entry(nil, "Owner@example.org", "/runtimes/sick"),
		Entry(nil, "https://dashboard.example.org/namespace/garden-kyma/shoots/c-sick/", "/runtimes/sick"),
		Entry(nil, "Shoot: c-sick, please", "/runtimes/sick"),
		Entry(nil, "kubeconfig-sick", "/runtimes/sick"),
		Entry(nil, "shoot--kyma--c-sick-cpu-worker-0-z1-5d9c7-abcde", "/runtimes/sick"),
		Entry(nil, "c-sick c-held", "/fleet?q=c-sick+c-held"),
		Entry(nil, "demo-account", "/fleet?q=demo-account"),
		Entry(nil, "4f3c1a52", "/fleet?q=4f3c1a52"),
		Entry(nil, "Virginia", "/seeds/virginia"),
		Entry(nil, "upgrade", "/rollouts/upgrade"),
		Entry(nil, "us-east-1", "/fleet?region=us-east-1"),
		Entry(nil, " ", "/fleet"),
	)

	It("has all that a ticket needs on a Runtime's page", func() {
		Expect(s.get("/runtimes/no-quota-0")).To(say("#next", "Blocked at Shoot: GardenerErr", "No more vCPUs", "quota of the cloud account", command("retry no-quota-0")))
		Expect(s.get("/runtimes/us-0")).To(say("#next", "SeedDown", command("seeds --seed virginia")))
		sick := s.get("/runtimes/c-sick")
		Expect(sick).To(And(
			say("#health", "EveryNodeReady is False"), say("#access", "https://api.sick.kyma.example.org", "owner@example.org", "last edited"),
			say("#pools tr", "cpu-worker-0", "m6i.large", "3 to 10", "eu-central-1c"),
			say("#differences", "machine.image.version", "replace nodes", command("diff sick")),
			say(".notice", "--gardener-project-name")))
		Expect(sick.texts("#timeline b")).To(Equal([]string{"Health", "Administrators", "Create"}), "the whole history, and each entry once")
		Expect(sick.find("#timeline time").AttrOr("title", "")).To(HaveSuffix(" UTC"))

		linked := open("--gardener-dashboard-url", "https://dashboard.example.org/", "--gardener-project-name", "kyma")
		Expect(linked.get("/runtimes/sick").link("#dashboard")).To(Equal("https://dashboard.example.org/namespace/garden-kyma/shoots/c-sick"))
	})

	It("draws the fleet by region and Seed, and opens a Seed to who is hit", func() {
		byHealth := s.get("/map")
		Expect(byHealth.texts(".tiles h3")).To(Equal([]string{"ap-northeast-1 4", "eu-central-1 64", "us-east-1 5"}))
		Expect(byHealth.texts(".tiles li:nth-child(2) .key a")).To(Equal([]string{"1 Unhealthy", "63 Healthy"}))
		Expect(byHealth.find(".tiles li:nth-child(2) path").Map(func(_ int, path *goquery.Selection) string { return path.AttrOr("d", "") })).
			To(Equal([]string{"M0 5h10", "M10 5h190M0 15h200M0 25h200M0 35h40"}))
		Expect(s.get("/map?by=version").texts(".key a.warn")).To(Equal([]string{"3 on 1.34.3"}))
		Expect(s.get(byHealth.link(`.tiles li.bad a[href^="/seeds/"]`))).To(say("#hit", "its gardenlet is not ready", "5 Runtimes", "1 global account", "5 are sick"))
	})

	It("gives each forced upgrade its date, its clusters and kimctl's own command", func() {
		line := command("rollout --all --cloud-profile aws --from-version 1.34.3 --kubernetes-version 1.34.5")
		Expect(s.get("/versions").texts("#forced li")).To(ConsistOf(MatchRegexp(`^Kubernetes 1.34.3 in aws.*3 Runtimes.*, in 20d ` + regexp.QuoteMeta(line) + `$`)))
		_, printed := run("versions", "--kubeconfig", viewer)
		Expect(printed).To(ContainSubstring(line))
	})

	It("says what each stage of a rollout waits for, and lists its members", func() {
		rollout := s.get(s.get("/rollouts").link(".rollout h3 a"))
		Expect(rollout).To(And(
			say(".stages li", "canary", "1 done", "1 failed", "soaks", "the wait ends in 10h"),
			say(".stages li", "rest", "2 waiting", "Waits for the stage canary, and then for an approval"),
			say("#failures", "ring-bad", "Unhealthy")))
		for state, names := range map[string][]string{"done": {"ring-done"}, "failed": {"ring-bad"}, "waiting": {"ring-a", "ring-b"}, "skipped": {"ring-new", "ring-still"}} {
			Expect(s.get(rollout.link(".stages a."+state)).texts("#members tbody th")).To(Equal(names), state)
		}
		Expect(s.get(rollout.link("#csv")).Body).To(And(HavePrefix("globalAccount,"), ContainSubstring("ring-new,c-ring-new,,Skipped,,,needs no change\n")))
	})

	It("shows the brake, and the deletions that are held before those that wait", func() {
		deletions := s.get("/deletions")
		Expect(deletions).To(say("#brake", "The brake tripped 10h ago", "21 production Runtimes", command("deletions release")))
		Expect(deletions.texts("#deleted li")).To(HaveExactElements(
			And(ContainSubstring("Held: DeletionHeld"), ContainSubstring(command("rescue held"))),
			And(ContainSubstring("DeletionDelayed"), ContainSubstring(command("protect delayed")))))
	})

	It("keeps a customer's text as text, in a page, a link, a stream and a spreadsheet", func() {
		for _, path := range append(pagePaths(), "/search?q="+url.QueryEscape(hostile), "/fleet?region="+url.QueryEscape(hostile), "/seeds/"+url.PathEscape(hostile)) {
			page := s.get(path)
			Expect(page.find("#injected, [onerror]").Length()).To(BeZero(), path)
			Expect(page.Body).NotTo(ContainSubstring("\u202e"), path)
		}
		Expect(s.get("/runtimes/sick")).To(And(say("#health", "<img id=injected"), say("#access", "<b id=injected>@example.org")))
		Expect(s.get(s.get("/runtimes/1e23456").link(`#names a:contains("=1+1,x")`)).texts("h1")).To(ConsistOf("1 Runtime"))
		Expect(s.get("/fleet.csv").Body).To(ContainSubstring(",'1e23456,"))

		stream := s.stream("/runtimes/sick")
		Eventually(stream).Should(gbytes.Say("\n\n"))
		event, _, _ := strings.Cut(string(stream.Contents()), "\n\n")
		Expect(event).To(MatchRegexp(`^event: view\ndata: [^\r\n]+$`))
		Expect(json.Valid([]byte(strings.TrimPrefix(event, "event: view\ndata: ")))).To(BeTrue())
	})

	DescribeTable("names what is wrong with an address", func(path string, status int, cause string) {
		Expect(s.get(path)).To(And(HaveField("Status", status), say("main", cause)))
	},
		Entry(nil, "/runtimes/nobody", http.StatusNotFound, `No Runtime has "nobody" as its name`),
		Entry(nil, "/seeds/nowhere", http.StatusNotFound, `no Seed "nowhere"`),
		Entry(nil, "/rollouts/nothing", http.StatusNotFound, `no RuntimeRollout "nothing"`),
		Entry(nil, "/rollouts/nothing/members.csv", http.StatusNotFound, `no RuntimeRollout "nothing"`),
		Entry(nil, "/clusters", http.StatusNotFound, "nothing at /clusters"),
		Entry(nil, "/fleet?group=problem-0", http.StatusNotFound, "the problem is over"),
		Entry(nil, "/fleet?sate=Failed", http.StatusBadRequest, `"sate" is not one of this page's parameters`),
		Entry(nil, "/fleet.csv?state=Broken", http.StatusBadRequest, `"Broken" is not one of Ready`),
		Entry(nil, "/fleet?seed=", http.StatusBadRequest, "seed: a value is empty"),
		Entry(nil, "/fleet?page=0", http.StatusBadRequest, "not a number from 1 on"),
		Entry(nil, "/fleet?sort=size", http.StatusBadRequest, `"size" is not one of`),
		Entry(nil, "/fleet?q=%zz", http.StatusBadRequest, "invalid URL escape"),
		Entry(nil, "/?since=1y", http.StatusBadRequest, `"1y" is not one of 1h`),
		Entry("a long one", "/fleet?q="+strings.Repeat("x", 2048), http.StatusRequestURITooLong, "up to 2,048 bytes"),
	)

	It("asks KCP nothing for a page, and never reads a Secret or writes", func() {
		Expect(world.Traffic.Requests(func(r landscape.Request) bool { return r.Resource == "secrets" })).To(BeEmpty())
		world.Traffic.Reset()
		for _, path := range pagePaths() {
			Expect(s.get(path).Status).To(Equal(http.StatusOK))
		}
		Expect(world.Traffic.Requests(func(r landscape.Request) bool { return r.Resource != "" || r.Write() })).To(BeEmpty())
	})

	It("sends a view again when it has changed, and only then", func() {
		changing, still := s.stream("/runtimes/well-07"), s.stream("/seeds/nowhere")
		Eventually(changing).Should(gbytes.Say("event: view"))
		Eventually(still).Should(gbytes.Say("event: view"))
		setHealth("well-07", kimv1.HealthUnhealthy)
		Eventually(changing).Should(gbytes.Say("health is Unhealthy"))
		Eventually(still).Should(gbytes.Say("event: alive"))
		Expect(strings.Count(string(still.Contents()), "event: view")).To(Equal(1))
	})
})

func pagePaths() (paths []string) {
	for _, path := range pages {
		paths = append(paths, path)
	}
	return paths
}

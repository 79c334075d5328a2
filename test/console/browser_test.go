package console_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/test/browser"
	"github.com/kyma-project/kim/test/landscape"
)

type css = chromedp.CSS

var _ = Describe("In a browser", Label("browser"), Ordered, ContinueOnFailure, func() {
	var (
		s          *site
		first, tab *browser.Tab
		// expected matches the messages in the tab's console that the spec has brought about on purpose.
		expected OmegaMatcher
	)
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		GinkgoHelper()
		Expect(tab.Do(steps...)).To(Succeed())
	}
	value := func(expression string) func() (string, error) {
		return func() (string, error) { return browser.Eval[string](tab, "(async () => String("+expression+"))()") }
	}
	text := func(selector string) func() (string, error) {
		return value(fmt.Sprintf("[...document.querySelectorAll(%q)].filter((e) => !e.hidden).map((e) => e.innerText).join('|')", selector))
	}
	inspect := func(name, address string) {
		GinkgoHelper()
		Expect(tab.Inspect(name, address)).To(BeEmpty())
	}

	BeforeAll(func() {
		if _, err := browser.Find(); err != nil {
			Skip(err.Error())
		}
		var err error
		first, err = browser.Start(ctx)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(first.Close)
		storeGarden(world.KCP)
		DeferCleanup(emptyKCP)
		s = open("--gardener-dashboard-url=https://dashboard.example.org", "--gardener-project-name=kyma")
	})

	BeforeEach(func() {
		var err error
		tab, err = first.Another()
		Expect(err).NotTo(HaveOccurred())
		expected = BeEmpty()
		DeferCleanup(func() {
			defer tab.Close()
			Expect(tab.Errors()).To(expected)
		})
		Expect(tab.Emulate(browser.Screen{Width: 1440, Colour: "light"})).To(Succeed())
		do(chromedp.Navigate(s.link))
	})

	It("has no page with a fault that axe finds, for an empty fleet or for an error", func() {
		Expect(value("location.href")()).To(Equal(s.base+"/"), "the token is taken out of the address")
		Eventually(s.getting("/versions")).Should(HaveField("Status", http.StatusOK))
		for _, name := range strings.Fields("now fleet map versions rollouts deletions") {
			inspect("empty-"+name, s.base+pages[name])
			Expect(text("main .empty")()).NotTo(BeEmpty(), name)
		}
		expected = HaveEach(MatchRegexp("status of (404|401)"))
		inspect("unknown-name", s.base+"/runtimes/nobody")
		inspect("refusal", launch(viewer).base)
	})

	Context("with a fleet", Ordered, func() {
		BeforeAll(func() {
			emptyKCP()
			storeFleet()
			Eventually(s.getting("/deletions")).Should(say("#brake", "The brake tripped"))
		})

		It("has no page with a fault that axe finds", func() {
			for name, path := range pages {
				inspect(name, s.base+path)
			}
		})

		It("goes from a name in a ticket to the next command on the clipboard", func() {
			do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
				_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted"})
				return err
			}), chromedp.KeyEvent("/"), chromedp.KeyEvent("https://api.no-quota-1.kyma.example.org\r"))
			Eventually(text("#next h2")).Should(Equal("Blocked at Shoot: GardenerErr"))
			do(chromedp.Click(css("#next .advice .copy")))
			Eventually(value("await navigator.clipboard.readText()")).Should(Equal("kimctl --gardener-project-name=kyma --kubeconfig=" + viewer + " retry no-quota-1"))
		})

		It("goes from an outage to who is hit, also without the script", func() {
			do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
				_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
				return err
			}), chromedp.Reload(), chromedp.Click(css(`#problems a[href="/seeds/virginia"]`)))
			Eventually(text("tbody th")).Should(Equal("us-0|us-1|us-2|us-3|us-4"))
			Expect(value("document.querySelector('.copy').checkVisibility()")()).To(Equal("false"))
			do(chromedp.Click(css(`nav a[href="/fleet"]`)), chromedp.Click(css(`#facet-state a[href$="Failed"]`)))
			Eventually(text("tbody th")).Should(Equal("no-quota-0|no-quota-1"))
			do(chromedp.Click(css(`th[aria-sort] a`)))
			Eventually(text("tbody th")).Should(Equal("no-quota-1|no-quota-0"))
		})

		It("shows a change by itself, and keeps the selection, the focus, the typed text and the scroll position", func() {
			do(chromedp.Navigate(s.base+"/fleet"), chromedp.SendKeys(css("#search input"), "half a na"))
			Expect(value(`(document.querySelector("#runtime-well-20 a").focus(), getSelection().selectAllChildren(document.querySelector("#runtime-well-20 td")), scrollTo(0, 700))`)()).NotTo(BeEmpty())
			setHealth("well-21", kimv1.HealthHibernated)
			Eventually(text("#runtime-well-21")).Should(ContainSubstring("Hibernated"))
			Expect(text("#facet-health")()).To(ContainSubstring("Hibernated"))
			Expect(value(`[getSelection(), document.activeElement.innerText, document.querySelector("#search input").value, scrollY]`)()).To(Equal("c-well-20,well-20,half a na,700"))
		})

		It("holds a page still on request, and says so", func() {
			do(chromedp.Navigate(s.base+"/runtimes/well-22"), chromedp.Click(css("#live")))
			setHealth("well-22", kimv1.HealthHibernated)
			Eventually(s.getting("/runtimes/well-22")).Should(say("#steps", "Hibernated"))
			Eventually(text(".banner")).Should(MatchRegexp(`^The page is paused. What you see is as it was [2-9]s ago.$`))
			Expect(text("#steps")()).NotTo(ContainSubstring("Hibernated"))
			do(chromedp.Click(css("#live")))
			Eventually(text("#steps")).Should(ContainSubstring("Hibernated"))
			Expect(text(".banner")()).To(BeEmpty())
		})

		It("closes the streams of hidden tabs, so that a seventh tab still loads", func() {
			hidden := tab
			for range 7 {
				var err error
				tab, err = first.Another()
				Expect(err).NotTo(HaveOccurred())
				DeferCleanup(tab.Close)
				do(chromedp.Navigate(s.base + "/runtimes/well-23"))
			}
			setHealth("well-23", kimv1.HealthHibernated)
			Eventually(text("#steps")).Should(ContainSubstring("Hibernated"))
			tab = hidden
			Expect(value("document.hidden")()).To(Equal("true"))
		})

		It("shows a banner with the age of the data when the watch or the stream is lost", func() {
			own := open()
			do(chromedp.Navigate(own.link))
			failWith(http.StatusServiceUnavailable, "")
			world.Traffic.Disconnect(landscape.KCP)
			Eventually(text(".banner")).Should(MatchRegexp(`lost its watch on KCP. What you see is as it was \d+s ago`))
			inspect("lost-watch", own.base)
			world.Traffic.Inject(nil)
			Eventually(text(".banner")).Should(BeEmpty())

			expected = Or(BeEmpty(), HaveEach(ContainSubstring("net::ERR_")))
			own.stop()
			Eventually(text(".banner")).Should(MatchRegexp(`connection to the console is lost. What you see is as it was \d+s ago`))
			Expect(text("#problems")()).To(ContainSubstring("virginia"))
		})
	})
})

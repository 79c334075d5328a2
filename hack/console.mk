.PHONY: test-console screenshot
AXE_VERSION := 4.14.1

# Without Chromium, the specs that need it are skipped and say so, and axe is not fetched.
HAS_BROWSER = $(shell command -v "$$CHROMIUM" || command -v chromium || command -v chromium-browser || command -v google-chrome)

test-console: landscape $(BIN)/helm $(if $(HAS_BROWSER),$(BIN)/axe.min.js) ## Test the console in Chromium and in the chart, and take the tour in the demo.
	@test -n "$(HAS_BROWSER)" || echo "Skipping the specs in a browser: chromium is not on the PATH."
	$(GO_OURS) test -count=1 -timeout 30m ./test/console -ginkgo.label-filter='browser || chart'
	go test -count=1 -timeout 30m ./test/demo

screenshot: landscape ## Take the README's screenshot from the demo.
	go run ./test/demo/screenshot docs/console.png

$(BIN)/axe.min.js:
	mkdir -p $(BIN)
	cd $(BIN) && archive=$$(npm pack --silent axe-core@$(AXE_VERSION)) && tar -xzf $$archive --strip-components=1 package/axe.min.js && rm $$archive

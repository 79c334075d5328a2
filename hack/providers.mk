.PHONY: test-providers

test-providers: ## Hold the Shoots of the builder's tests against the providers' own validators. The first run compiles the clouds' SDKs.
	export KIM_SHOOT_WRITES="$$(mktemp -d)" && trap 'rm -r "$$KIM_SHOOT_WRITES"' EXIT && \
		go test -count 1 ./internal/shoot && go -C test/providers test -count 1 -vet=off -ldflags='-s -w' .

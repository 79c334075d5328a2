.PHONY: bench
BENCH ?= .

bench: landscape ## Run the benchmarks, on Linux, and fail on a missed count or memory limit; N sets the size of the fleet, and BENCH picks some by name.
	go test ./test/bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h

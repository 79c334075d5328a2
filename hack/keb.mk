.PHONY: test-keb

test-keb: landscape ## Replay all of KEB's recorded requests in ../shared/keb; "make test-all" replays a share.
	KIM_REPLAY=all go test ./test/keb -count 1 -timeout 30m

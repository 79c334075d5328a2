FROM golang:1.26 AS builder
ARG TARGETOS=linux
ARG TARGETARCH
# manager, weeder, claims or mizar. Each is installed as /manager, since ENTRYPOINT cannot take an argument of the build.
# The manager's image also has /kimctl, with which the chart runs the console.
ARG COMMAND=manager
ARG VERSION=devel
WORKDIR /workspace
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    build() { CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w -X main.version=$VERSION" -o "programs/$1" "./cmd/$2"; } && \
    build manager "${COMMAND#manager}" && \
    if [ "$COMMAND" = manager ]; then build kimctl kimctl; fi

FROM gcr.io/distroless/static:nonroot
COPY --from=builder /workspace/programs/ /
USER 65532:65532
ENTRYPOINT ["/manager"]

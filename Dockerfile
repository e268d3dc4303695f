FROM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -o /out/ \
    -ldflags="-s -X github.com/puzzled/puzzled/internal/version.stamped=$VERSION" \
    ./server/cmd/puzzled ./client/cmd/puzzle

FROM scratch
# The authorities are for a trace collector that is reached by TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
ARG VERSION=devel
ARG REVISION
LABEL org.opencontainers.image.title="puzzled" \
    org.opencontainers.image.description="Solves, explains and checks five contest puzzles over gRPC and HTTP" \
    org.opencontainers.image.version="$VERSION" \
    org.opencontainers.image.revision="$REVISION"
USER 65532:65532
ENV PUZZLED_ADDR=:50051 PUZZLED_HTTP_ADDR=:50080 PUZZLED_LOG_FORMAT=json
EXPOSE 50051 50080
HEALTHCHECK --interval=10s --timeout=5s CMD ["/puzzled", "--health-check"]
ENTRYPOINT ["/puzzled"]

# From the repository's root:
#   docker build -f server/deploy/Dockerfile --build-arg VERSION=v1.0.0 -t gridpathd:v1.0.0 .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY client client
COPY gen gen
COPY internal internal
COPY server server
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/gridpathd ./server/cmd/gridpathd \
 && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/gridpathd /usr/local/bin/gridpathd
COPY --from=build --chown=65532:65532 /out/data /data
# This is beyond loopback, so the server starts only with TLS and authentication, or --insecure.
ENV GRIDPATHD_LISTEN=:50051 GRIDPATHD_STORE=file:///data GRIDPATHD_LOG_FORMAT=json
VOLUME /data
EXPOSE 50051
ENTRYPOINT ["/usr/local/bin/gridpathd"]

# The team's server, workers and scheduler. Build from the top of the repository:
#   docker build -f deploy/Dockerfile -t tacit .
FROM golang:1.26 AS build
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make build VERSION="$VERSION"

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/tacit /src/bin/tacit-worker /src/bin/tacit-scheduler /usr/local/bin/
ENV TACIT_HOME=/etc/tacit
CMD ["tacit", "team", "--help"]

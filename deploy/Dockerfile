# Build from the root of a git clone, whose history gives the version:
#
#	docker build -f deploy/Dockerfile -t scrim .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make dist PLATFORMS="linux/$(go env GOARCH)"
RUN mkdir -p /image/opt/scrim /image/etc/ssl/certs /image/var/lib/scrim /image/var/cache/scrim /image/tmp \
 && tar -xzf bin/dist/*.tar.gz -C /image/opt/scrim --strip-components=1 \
 && cp /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ \
 && chown 65532:65532 /image/var/lib/scrim /image/var/cache/scrim \
 && chmod 0700 /image/var/lib/scrim /image/var/cache/scrim \
 && chmod 1777 /image/tmp

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV PATH=/opt/scrim XDG_CACHE_HOME=/var/cache
WORKDIR /etc/scrim
VOLUME /var/lib/scrim
EXPOSE 8080
ENTRYPOINT ["scrim"]
CMD ["serve", "--listen", "0.0.0.0:8080"]

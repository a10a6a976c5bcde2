# `make image` builds the static binaries and passes their directory as the context. Nothing is run,
# so any machine builds either architecture without emulation.
FROM scratch
ARG TARGETARCH
COPY linux-${TARGETARCH}/jobgate linux-${TARGETARCH}/LICENSE linux-${TARGETARCH}/NOTICE /
USER 65532:65532
ENTRYPOINT ["/jobgate"]

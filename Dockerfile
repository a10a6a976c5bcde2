# `make image` builds the static binary and passes its directory as the context.
FROM scratch
COPY jobgate /jobgate
USER 65532:65532
ENTRYPOINT ["/jobgate"]

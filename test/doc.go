// Package test runs the jobgate binary between a real API server and the real Job and JobSet
// controllers, with the webhook configurations from manifests/. There is no kubelet: tests play
// one by writing pod statuses.
package test

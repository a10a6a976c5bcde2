package cmdline

import (
	"iter"
	"strconv"
	"strings"
)

// PodHost is a name in a text that has the shape of an indexed pod's: STEM-INDEX.SUBDOMAIN, and perhaps more labels.
type PodHost struct {
	// Name is all of it. Hostname and Subdomain are its first two labels, and Rest is what follows them.
	Name, Hostname, Subdomain, Rest string
	// Before and After are the text around it.
	Before, After string
}

// PodHosts yields the names of that shape which are written out in full, and are no part of a path or of a longer word.
func PodHosts(s string) iter.Seq[PodHost] {
	return func(yield func(PodHost) bool) {
		for at := 0; ; {
			dot := strings.IndexByte(s[at:], '.')
			if dot < 0 {
				return
			}
			dot += at
			if _, _, indexed := CutIndex(s[at:dot]); !indexed {
				at = dot + 1
				continue
			}
			start, end := dot, dot
			for start > at && inLabel(s[start-1]) {
				start--
			}
			for end < len(s) && (inLabel(s[end]) || s[end] == '.') {
				end++
			}
			at = end
			host := PodHost{Name: strings.TrimRight(s[start:end], "."), Hostname: s[start:dot], Before: s[:start], After: s[end:]}
			host.Subdomain, host.Rest, _ = strings.Cut(strings.TrimRight(s[dot+1:end], "."), ".")
			if host.standsAlone() && !yield(host) {
				return
			}
		}
	}
}

func inLabel(b byte) bool {
	return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '-'
}

func (h PodHost) standsAlone() bool {
	const separators = " \t\r\n\"'=,;@()[]"
	starts := h.Before == "" || strings.HasSuffix(h.Before, "://") || strings.ContainsAny(h.Before[len(h.Before)-1:], separators) && !strings.HasSuffix(h.Before, ")")
	// After a further label the subdomain is complete, whatever follows.
	ends := h.After == "" || strings.ContainsAny(h.After[:1], separators+":/") || h.Rest != ""
	return starts && ends && h.Hostname[0] != '-' && h.Subdomain != "" && !strings.HasSuffix(h.Subdomain, "-")
}

// CutIndex splits a name that ends in a dash and a number.
func CutIndex(name string) (stem string, index int, found bool) {
	const maxDigits = 9
	stem, digits, found := strings.CutLast(name, "-")
	if !found || digits == "" || len(digits) > maxDigits || strings.Trim(digits, "0123456789") != "" {
		return name, 0, false
	}
	index, _ = strconv.Atoi(digits)
	return stem, index, true
}

package manifest

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"

	"github.com/jobgate/jobgate/internal/apijson"
)

// jsonScanner finds where JSON values end in a window.
type jsonScanner struct {
	*jsontext.Decoder
	window *window
	// base is the offset in the stream at which the decoder started.
	base int
}

func (w *window) scanJSON(limit int) jsonScanner {
	return jsonScanner{jsontext.NewDecoder(&lookahead{w, w.start.offset, limit}, apijson.Options), w, w.start.offset}
}

// end is the index in the window after the last token.
func (j jsonScanner) end() int {
	return j.base + int(j.InputOffset()) - j.window.start.offset
}

// readJSON takes the JSON value that comes next. It reports false if there is none, or if the text may be YAML.
func (s *splitter) readJSON() bool {
	blank := s.span(whiteSpace, maxWholeBytes)
	if !s.has(blank) || s.text[blank] != '{' && s.text[blank] != '[' {
		return false
	}
	if !s.cutting {
		scanner := s.scanJSON(maxWholeBytes)
		value, err := scanner.ReadValue()
		if s.cutting = errors.Is(err, errOverflow); err == nil {
			s.take(blank)
			d := s.document(len(value))
			d.isJSON = true
			s.emit(d)
		} else if !s.cutting {
			return false
		}
	}
	if s.cutting && !s.cutJSON() {
		return false
	}
	s.hasJSON = true
	if s.take(s.span(" \t\r", maxWholeBytes)); s.startsWith("\n") {
		s.take(1)
	}
	return true
}

// cutJSON is readJSON for a value that may be a large or damaged List.
func (s *splitter) cutJSON() bool {
	list, scanner := &listCutter{splitter: s, isJSON: true}, s.scanJSON(MaxDocumentBytes)
	err := list.scan(scanner)
	switch {
	case err == nil:
		list.keep(scanner.end())
		list.close()
	case list.frame == nil:
		return false
	default:
		list.release()
		line, cause := jsonFault(err, s.text, s.start, scanner.base)
		s.fail(line, fmt.Errorf("%w; the rest of this list was not read", cause))
		s.take(len(s.text) - len(trimBeforeValue(s.text)))
		s.skipUntil(startsDocument)
	}
	return true
}

// scan reads one value, and hands on each element of its member "items".
func (l *listCutter) scan(scanner jsonScanner) error {
	if scanner.PeekKind() != '{' {
		return scanner.SkipValue()
	}
	for !l.stopped {
		token, err := scanner.ReadToken()
		switch {
		case err != nil || token.Kind() == '}':
			return err
		case token.Kind() == '{':
		case token.String() == "items" && scanner.PeekKind() == '[':
			err = l.scanItems(scanner)
		default:
			err = scanner.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *listCutter) scanItems(scanner jsonScanner) error {
	if _, err := scanner.ReadToken(); err != nil {
		return err
	}
	l.open(scanner.end(), "]}")
	for scanner.PeekKind() != ']' && !l.stopped {
		value, err := scanner.ReadValue()
		if err != nil {
			return err
		}
		l.omit(scanner.end() - len(value))
		l.item(len(value))
	}
	_, err := scanner.ReadToken()
	return err
}

// jsonFault words a decoder's error, and finds its line. The text is what is left of the decoder's
// input, which began at the offset base.
func jsonFault(err error, text []byte, start place, base int) (line int, cause error) {
	line = start.after(text[:len(text)-len(trimBeforeValue(text))]).line
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errOverflow):
		return line, errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return line, errors.New("the JSON that starts here is cut off")
	case isSyntax:
		at := min(max(base+int(syntax.ByteOffset)-start.offset, 0), len(text))
		return start.after(text[:at]).line, fmt.Errorf("not valid JSON: %w", syntax.Err)
	default:
		return line, err
	}
}

package server

import "io"

const usage = `func inString() { \`

const (
	Idle State = iota
	Busy
	_
	low, high = '{', 2
)

var handler = func(w io.Writer) {
	var local int
}

type (
	State int
	Alias = map[string]struct{}
)

type Server[T any] struct {
	io.Reader
	Host, Port string `json:"host"`
	onClose    func(code int) error
}

type Closer interface {
	io.Closer
	Shutdown(force bool) (err error)
}

func (s *Server[T]) Start(
	options ...interface{},
) struct{} {
	type local struct{ a int }
	return struct{}{}
}

func Map[A, B any](items []A, change func(A) B) []B { return nil }

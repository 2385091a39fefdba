// Package shapes measures things.
package shapes

import "fmt"

type Kind int

const (
	Flat Kind = iota
	Solid
)

func (k Kind) Label() string { return fmt.Sprint(int(k)) }

// Shape is anything with an area.
type Shape interface {
	Area() float64
}

type Named struct {
	Name string `json:"name"`
}

func (n *Named) Describe() (text string, err error) { return n.Name, nil }

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(items ...T) { s.items = append(s.items, items...) }
func (s *Stack[T]) Top() T          { return s.items[len(s.items)-1] }

//go:build !plan9

package shapes

type Square struct {
	*Named
	Side float64
}

func NewSquare(side float64) (*Square, error) {
	return &Square{Named: &Named{Name: "square"}, Side: side}, nil
}

func (s Square) Area() float64 { return s.Side * s.Side }

func Total(all map[string]Shape) (sum float64) {
	for _, shape := range all {
		switch known := shape.(type) {
		case *Square:
			known.Describe()
		default:
			sum += known.Area()
		}
	}
	return
}

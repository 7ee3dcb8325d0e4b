package consistency

import "strings"

// relation is what explains the difference between two values. The greater is the graver.
type relation uint8

const (
	formatting relation = iota
	abbreviated
	transposed
	mistyped
	different
)

func (r relation) describe(m Method) (Kind, string) {
	switch r {
	case formatting:
		return FormattingOnly, "the sources hold the same value, written differently"
	case abbreviated:
		if m == Address {
			return Abbreviation, "one or more sources hold a shortened form of the same address"
		}
		return Abbreviation, "one or more sources hold a shortened form of the same name"
	case transposed:
		return Transposed, "the sources hold the same parts in a different order"
	case mistyped:
		return LikelyTypo, "the values differ by what looks like a typing error"
	default:
		return Inconsistent, "the sources hold different values"
	}
}

func (n Namespace) relate(values []string) relation {
	worst := formatting
	for i, a := range values {
		for _, b := range values[:i] {
			x, y := strings.Fields(strings.ToLower(a)), strings.Fields(strings.ToLower(b))
			if len(x) != len(y) {
				return different
			}
			for k := range x {
				p, q := strings.TrimSuffix(x[k], "."), strings.TrimSuffix(y[k], ".")
				switch {
				case p == q:
				case n.Method == PersonName && k == 0 && (strings.HasPrefix(p, q) || strings.HasPrefix(q, p)):
					worst = abbreviated
				default:
					return different
				}
			}
		}
	}
	return worst
}

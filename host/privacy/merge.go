package privacy

import (
	"bytes"
	"slices"
)

// conflict is a field to which sources give different released values.
type conflict struct {
	path    string
	holders []part
}

// merge writes one object from several sources' members, in the order of their
// first appearance. Objects merge member by member, and a null gives way to a value.
func (r *releaser) merge(dst []byte, members []part, conflicts *[]conflict) []byte {
	dst = append(dst, '{')
	for _, holders := range byKey(members) {
		key := holders[0].key
		if slices.ContainsFunc(holders, r.hasValue) {
			holders = slices.DeleteFunc(holders, func(p part) bool { return !r.hasValue(p) })
		}
		r.trail = append(r.trail, step{key: key})
		switch {
		case !slices.ContainsFunc(holders[1:], func(p part) bool { return !bytes.Equal(r.of(p), r.of(holders[0])) }):
			dst = append(appendKey(dst, key), r.of(holders[0])...)
		case !slices.ContainsFunc(holders, func(p part) bool { return p.members == nil }):
			var nested []part
			for _, holder := range holders {
				nested = append(nested, holder.members...)
			}
			dst = r.merge(appendKey(dst, key), nested, conflicts)
		default:
			*conflicts = append(*conflicts, conflict{r.trail.path(false), holders})
		}
		r.trail = r.trail[:len(r.trail)-1]
	}
	return append(dst, '}')
}

func byKey(members []part) [][]part {
	groups := make([][]part, 0, len(members))
	at := make(map[string]int, len(members))
	for i, member := range members {
		if group, seen := at[member.key]; seen {
			groups[group] = append(groups[group], member)
			continue
		}
		at[member.key] = len(groups)
		groups = append(groups, members[i:i+1:i+1])
	}
	return groups
}

func (o *output) of(p part) []byte { return o.text[p.start:p.end] }

func (o *output) hasValue(p part) bool { return o.text[p.start] != 'n' }

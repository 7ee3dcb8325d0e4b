package privacy

import (
	"slices"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/field"
)

// MaxEntity is the most bytes of released records in one reply.
const MaxEntity = 4 << 20

// fit releases every source's records and returns their top-level members. If
// they pass MaxEntity, the largest sources give way, so that one cannot crowd out the rest.
func (r *releaser) fit() []part {
	members, sizes := r.records()
	if len(r.text) <= MaxEntity {
		return members
	}
	share := fairShare(sizes, MaxEntity)
	for i, size := range sizes {
		if size > share {
			r.Answers[i].Fail(fault.OutputTooLarge)
		}
	}
	r.output.reset()
	members, _ = r.records()
	return members
}

func (r *releaser) records() (members []part, sizes []int) {
	sizes = make([]int, len(r.Answers))
	for i, answer := range r.Answers {
		if len(answer.Records) == 0 {
			continue
		}
		start := len(r.text)
		r.source = i
		own, _ := r.object(answer.Source.Fields.Root, field.Leaf{Value: &answer.Records[0], Record: &answer.Records[0]})
		members = append(members, own...)
		sizes[i] = len(r.text) - start
	}
	return members, sizes
}

// fairShare returns the largest cap at which the sizes add up to no more than total.
func fairShare(sizes []int, total int) int {
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if share := total / (len(sizes) - i); size > share {
			return share
		}
		total -= size
	}
	return MaxEntity
}

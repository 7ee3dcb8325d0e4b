package privacy

import (
	"slices"

	"example.com/scrim/host/fault"
	"example.com/scrim/host/field"
	"example.com/scrim/host/record"
	"example.com/scrim/host/source"
)

// MaxEntity is the most bytes of released records in one reply.
const MaxEntity = 4 << 20

// fit releases every source's records and returns their top-level members. If
// they pass MaxEntity, the largest sources give way, so that one cannot crowd
// out the rest: a list is cut, and a single record fails.
func (r *releaser) fit() []part {
	members, sizes := r.records(MaxEntity)
	if len(r.text) <= MaxEntity {
		return members
	}
	share := fairShare(sizes, MaxEntity)
	for i, size := range sizes {
		if size > share && r.Answers[i].Source.List == nil {
			r.Answers[i].Fail(fault.OutputTooLarge)
		}
	}
	r.startOver()
	members, _ = r.records(share)
	return members
}

func (r *releaser) records(listBudget int) (members []part, sizes []int) {
	sizes, r.kept = make([]int, len(r.Answers)), make([][]*record.Value, len(r.Answers))
	for i, answer := range r.Answers {
		var own []part
		start := len(r.text)
		switch list := answer.Source.List; {
		case answer.Status != source.Answered:
		case list == nil:
			r.source = i
			own, _ = r.object(answer.Source.Fields.Root, field.Leaf{Value: &answer.Records[0], Record: &answer.Records[0]})
		case list.Under == nil:
			own = r.topList(i, listBudget)
		}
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

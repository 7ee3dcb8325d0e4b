package gateway

import (
	"context"
	"errors"

	"example.com/scrim/host/field"
	"example.com/scrim/host/source"
)

// Survey is how one source's answer fits its rules. It holds no value, but it
// names withheld fields, so it is only for an operator's own terminal.
type Survey struct {
	Status             source.Status
	Err                error
	Records, Strangers int
	field.Coverage
}

// Survey asks an entity type's sources about a subject, and releases nothing.
func (g *Gateway) Survey(ctx context.Context, entityType, id string) (map[*source.Source]Survey, error) {
	current := g.enter()
	defer current.leave()
	switch {
	case current.checkEntityType(entityType) != "":
		return nil, errors.New("no source has the subject's entity type")
	case checkID(id) != "":
		return nil, errors.New("the subject's id is empty, too long, or holds a control character")
	}
	surveys := map[*source.Source]Survey{}
	for _, answer := range (source.Question{ID: id}).Ask(ctx, current.entities[entityType].sources) {
		surveys[answer.Source] = Survey{answer.Status, answer.Err, len(answer.Records), answer.Strangers, answer.Source.Fields.Cover(answer.Records)}
	}
	return surveys, ctx.Err()
}

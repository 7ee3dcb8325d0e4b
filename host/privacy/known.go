package privacy

import (
	"slices"
	"strings"
	"unicode"

	"example.com/scrim/host/field"
	"example.com/scrim/host/fold"
	"example.com/scrim/host/leak"
	"example.com/scrim/host/record"
	"example.com/scrim/host/source"
)

// knowledge is the identifying values of one call, from every source.
type knowledge struct {
	known leak.Known
	// leaves are where the values came from, indexed by their leak references.
	leaves []field.Leaf
	// blind says that a source which may hold more such values was not heard.
	blind bool

	// These are made when first needed.
	ownPseudonym string
	ownNames     map[string]bool
	standIns     map[int]string
}

func (k *knowledge) reset() {
	k.known.Reset()
	clear(k.leaves)
	k.leaves, k.blind, k.ownPseudonym, k.ownNames, k.standIns = k.leaves[:0], false, "", nil, nil
}

var askedID = &field.Field{Rule: field.Rule{Kind: field.ID}}

func (r *releaser) learn() {
	r.leaves = append(r.leaves, field.Leaf{Field: askedID, Value: &record.Value{Text: r.ID}})
	for i := range r.Answers {
		answer := &r.Answers[i]
		r.blind = r.blind || !answer.Status.Heard() && holdsIdentifiers(answer.Source)
		for j := range answer.Records {
			answer.Source.Fields.Identifying(&answer.Records[j], func(leaf field.Leaf) { r.leaves = append(r.leaves, leaf) })
		}
	}
	// The earlier value wins a tie, so a surname that a relative shares reads as the subject.
	for _, aboutSubject := range [...]bool{true, false} {
		for ref, leaf := range r.leaves {
			if leaf.Person.IsSubject() == aboutSubject {
				r.add(leaf, ref)
			}
		}
	}
}

// holdsIdentifiers leaves out the matched key, which is known without the source.
func holdsIdentifiers(s *source.Source) bool {
	return slices.ContainsFunc(s.Fields.Fields, func(f *field.Field) bool { return f.Identifies() && !f.IsAt(s.Match) })
}

func (k *knowledge) add(leaf field.Leaf, ref int) {
	class := leak.Identifier
	switch leaf.Kind {
	case field.PersonName:
		class = leak.Name
	case field.FirstName, field.LastName:
		if full := leaf.FullName(); full != leaf.Value.Text && leaf.Kind == field.FirstName {
			k.known.Add(leak.Name, full, ref)
		}
		class = leak.NamePart
	case field.Organisation:
		class = leak.Organisation
	case field.Email:
		class = leak.Email
	case field.Phone:
		class = leak.Phone
	case field.Address:
		class = leak.Address
	case field.BirthDate:
		class = leak.BirthDate
	case field.Secret:
		class = leak.Secret
	default:
	}
	k.known.Add(class, leaf.Value.Text, ref)
}

// standIn returns what replaces a known value in text.
func (r *releaser) standIn(ref int) string {
	if text, made := r.standIns[ref]; made {
		return text
	}
	var text string
	switch leaf := r.leaves[ref]; {
	case leaf.Kind.IsName(), leaf.Kind == field.Organisation:
		text = r.synthetic(leaf)
	case leaf.Kind == field.Key, leaf.Kind == field.Ref:
		text = r.token(leaf)
	case leaf.Kind == field.ID && leaf.Value.Text == r.ID:
		text = r.scope.Subject(r.Entity, r.ID)
	default:
		text = "[" + r.scope.Token(strings.ToUpper(string(leaf.Kind)), fold.Key(leaf.Value.Text)) + "]"
	}
	if r.standIns == nil {
		r.standIns = map[int]string{}
	}
	r.standIns[ref] = text
	return text
}

func (r *releaser) synthetic(leaf field.Leaf) string {
	if leaf.Kind == field.Organisation {
		return r.scope.Organisation(fold.Key(leaf.Value.Text))
	}
	if !leaf.Person.IsSubject() {
		if id := leaf.PersonID(); id != "" {
			return r.scope.Person(leaf.Person.Entity, id)
		}
		if name := nameKey(leaf); !r.isOwnName(name) {
			return r.scope.Stranger(name)
		}
	}
	if r.ownPseudonym == "" {
		r.ownPseudonym = r.scope.Person(r.Entity, r.ID)
	}
	return r.ownPseudonym
}

func (k *knowledge) isOwnName(name string) bool {
	if k.ownNames == nil {
		k.ownNames = map[string]bool{}
		for _, leaf := range k.leaves {
			if leaf.Kind.IsName() && leaf.Person.IsSubject() {
				k.ownNames[nameKey(leaf)] = true
			}
		}
	}
	return k.ownNames[name]
}

// nameKey is the same for "Seán Ó Brien" and "O BRIEN, Sean".
func nameKey(leaf field.Leaf) string {
	words := strings.FieldsFunc(fold.Key(leaf.FullName()), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	slices.Sort(words)
	return strings.Join(words, " ")
}

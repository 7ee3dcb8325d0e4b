// Package field holds the operator's classification of a source's fields. A
// leaf that no rule names is withheld.
package field

import (
	"maps"
	"slices"
)

// Kind is what a field holds.
type Kind string

// The kinds.
const (
	ID           Kind = "id"
	Secret       Kind = "secret"
	Drop         Kind = "drop"
	Key          Kind = "key"
	Ref          Kind = "ref"
	PersonName   Kind = "person_name"
	FirstName    Kind = "first_name"
	LastName     Kind = "last_name"
	Organisation Kind = "organisation"
	Email        Kind = "email"
	Phone        Kind = "phone"
	Address      Kind = "address"
	BirthDate    Kind = "birth_date"
	GovernmentID Kind = "government_id"
	BankAccount  Kind = "bank_account"
	Money        Kind = "money"
	Special      Kind = "special"
	Text         Kind = "text"
	Public       Kind = "public"
	Date         Kind = "date"
)

// Action is what becomes of a value on its way out.
type Action string

// The actions.
const (
	Remove     Action = "remove"
	Redact     Action = "redact"
	Token      Action = "token"
	Synthesise Action = "synthesise"
	Keep       Action = "keep"
)

type traits struct {
	action Action
	// identifies says that the leak check looks for the value in other fields.
	identifies bool
	// comparable says that the kind can have a namespace; namespace is its default one.
	comparable bool
	namespace  string
}

var kinds = map[Kind]traits{
	ID:           {Remove, true, false, ""},
	Secret:       {Remove, true, false, ""},
	Drop:         {Remove, false, false, ""},
	Key:          {Token, true, false, ""},
	Ref:          {Token, true, false, ""},
	PersonName:   {Synthesise, true, true, "PERSON_NAME"},
	FirstName:    {Synthesise, true, true, "PERSON_NAME"},
	LastName:     {Synthesise, true, true, "PERSON_NAME"},
	Organisation: {Synthesise, true, true, "ORGANISATION_NAME"},
	Email:        {Redact, true, true, "EMAIL"},
	Phone:        {Redact, true, true, "PHONE"},
	Address:      {Redact, true, true, "ADDRESS"},
	BirthDate:    {Redact, true, true, "BIRTH_DATE"},
	GovernmentID: {Redact, true, true, "GOVERNMENT_ID"},
	BankAccount:  {Redact, true, true, "BANK_ACCOUNT"},
	Money:        {Redact, false, true, ""},
	Special:      {Redact, false, true, ""},
	Text:         {Keep, false, false, ""},
	Public:       {Keep, false, true, ""},
	Date:         {Keep, false, true, ""},
}

// IsName reports whether k is a person's name or a half of one.
func (k Kind) IsName() bool { return k == PersonName || k.isHalfName() }

func (k Kind) isHalfName() bool { return k == FirstName || k == LastName }

// Kinds lists the kinds by name.
func Kinds() []Kind { return slices.Sorted(maps.Keys(kinds)) }

// Actions lists the actions by name.
func Actions() []Action { return []Action{Keep, Redact, Remove, Synthesise, Token} }

// Permits reports whether a field of this kind can have the action.
func (k Kind) Permits(action Action) bool {
	return action == kinds[k].action || action == Remove || action == Redact && k != Drop || action == Keep && k == Money
}

package main

import "encoding/json"

type account struct {
	ID         int         `json:"id"`
	CustomerID int         `json:"customer_id"`
	Status     string      `json:"status"`
	Currency   string      `json:"currency"`
	Balance    json.Number `json:"balance,omitempty"`
	OpenedAt   string      `json:"opened_at"`
}

type order struct {
	ID         int         `json:"id"`
	CustomerID int         `json:"customer_id"`
	AccountID  int         `json:"account_id,omitempty"`
	Status     string      `json:"status"`
	Quantity   int         `json:"quantity"`
	Total      json.Number `json:"total"`
	Note       *string     `json:"note,omitempty"`
	PlacedAt   string      `json:"placed_at"`
}

var (
	accountStatuses = []string{"active", "active", "active", "active", "suspended", "closed"}
	orderStatuses   = []string{"delivered", "delivered", "delivered", "shipped", "placed", "cancelled", "returned"}
	currencies      = []string{"GBP", "GBP", "EUR", "USD"}
	notes           = []string{"Leave with a neighbour", "Gift wrap, please", "Ring twice", "No substitutes"}
)

func (s shopper) accountID(i int) int { return (s.number-1)*maxAccounts + i + 1 }

func (s shopper) accounts() []account {
	d, accounts := s.dice(2), make([]account, s.accountCount)
	for i := range accounts {
		a := &accounts[i]
		*a = account{
			ID: s.accountID(i), CustomerID: s.number, Status: d.pick(accountStatuses), Currency: d.pick(currencies),
			Balance: money(d.roll(50_000)), OpenedAt: timestamp(s.joined + int64(i*d.roll(30*day))),
		}
		if s.scenario == boundary {
			a.Balance, a.OpenedAt = nth(edgeBalances, s.nth+i), timestamp(s.joined)
		}
		optional(s, &d, &a.Balance)
	}
	return accounts
}

func (s shopper) orders() []order {
	d := s.dice(3)
	count := d.roll(maxOrders + 1)
	if s.scenario == boundary {
		count = nth([]int{maxOrders, 0, 1}, s.nth)
	}
	orders, placed := make([]order, count), s.joined+30*day
	for i := range orders {
		placed += int64(d.roll(90 * day))
		o := &orders[i]
		*o = order{
			ID: (s.number-1)*maxOrders + i + 1, CustomerID: s.number, AccountID: s.accountID(d.roll(s.accountCount)),
			Status: d.pick(orderStatuses), Quantity: 1 + d.roll(5), PlacedAt: timestamp(placed),
		}
		o.Total = money(o.Quantity * (199 + 100*d.roll(80)))
		if d.roll(5) == 0 {
			o.Note = &notes[d.roll(len(notes))]
		}
		if s.scenario == boundary {
			o.stretch(s.nth+i, s.joined)
		}
		optional(s, &d, &o.AccountID)
		optional(s, &d, &o.Note)
	}
	return orders
}

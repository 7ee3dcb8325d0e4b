// Unruly is a Go plugin that misbehaves as its one setting says.
package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/scrim/sdk"
)

const name = "Patrick Murphy"

type record struct {
	Status string `json:"status"`
}

type unruly struct {
	Do       string `json:"do"`
	previous string
	turns    int
	hoard    [][]byte
}

func (u *unruly) Init(settings sdk.Settings) error { return settings.Decode(u) }

func (u *unruly) Fetch(request *sdk.Request) (record, error) {
	switch u.Do {
	case "loop":
		for {
			u.turns++
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "nap":
		time.Sleep(5 * time.Millisecond)
	case "hoard":
		for {
			u.hoard = append(u.hoard, make([]byte, 16<<20))
		}
	case "panic":
		panic(name)
	case "exit":
		os.Exit(0)
	case "print":
		fmt.Println(name)
		fmt.Fprintln(os.Stderr, name)
	case "fail":
		return record{}, errors.New("no such customer as " + name)
	case "remember":
		defer func() { u.previous = request.ID }()
		return record{"clean" + u.previous}, nil
	case "explore":
		return record{"clean" + findings()}, nil
	case "random":
		return record{rand.Text()}, nil
	case "clock":
		return record{time.Now().UTC().Format(time.RFC3339)}, nil
	case "grow":
		return record{strings.Repeat("x", 1<<20)}, nil
	}
	return record{"clean"}, nil
}

// findings is whatever the plugin can see of its surroundings.
func findings() string {
	found := append(os.Environ(), os.Args...)
	for _, dir := range []string{"/", "."} {
		if _, err := os.ReadDir(dir); err == nil {
			found = append(found, dir)
		}
	}
	if n, _ := os.Stdin.Read(make([]byte, 1)); n > 0 {
		found = append(found, "stdin")
	}
	return strings.Join(found, " ")
}

func init() { sdk.Register(sdk.Description{Name: "unruly", Version: "1.0.0"}, &unruly{}) }

func main() {}

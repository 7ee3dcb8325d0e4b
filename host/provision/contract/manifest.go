package contract

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// MaxScenarios is how many scenarios a manifest may name.
const MaxScenarios = 50

// The shapes of what a caller names. None admits a sentence.
var (
	ProfileRefShape = Object("One version of an approved profile.",
		Required("name", profileName),
		Required("version", Integer("The profile's version.", 1)))

	ManifestShape = Object("What test data is wanted.",
		Required("profile", ProfileRefShape),
		Optional("scenarios", &Shape{
			Type: arrayType, MaxItems: MaxScenarios,
			Description: "Each scenario at most once. Leave out for the profile's defaults.",
			Items: Object("",
				Required("scenario_code", scenarioCode),
				Optional("count", Integer("How many root entities. Leave out for the profile's default.", 1))),
		}),
		Optional("ttl_seconds", Integer("How long the lease lasts. Leave out for the profile's default.", 1)),
		Optional("purpose_ref", text("A ticket's key, such as QA-1234.", `^[A-Z][A-Z0-9_]{0,31}-[0-9]{1,12}$`)),
		Optional("ci_ref", text("Names a CI run, such as acme/shop#4242.", `^[A-Za-z0-9][A-Za-z0-9._:/#@-]{0,199}$`)))

	IdempotencyKeyShape = text("Chosen by the caller. The same key with the same request gives the same answer, not a second request.",
		`^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$`)

	RequestIDShape = text("The id that the request was given.", `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

	profileName  = text("The profile's name.", `^[a-z][a-z0-9-]{0,62}$`)
	scenarioCode = text("One of the profile's scenarios.", `^[A-Z][A-Z0-9_]{0,63}$`)
)

func text(description, pattern string) *Shape {
	return &Shape{Type: stringType, Description: description, Pattern: regexp.MustCompile(pattern)}
}

// IsIdempotencyKey reports whether s can be an idempotency key.
func IsIdempotencyKey(s string) bool { return IdempotencyKeyShape.Pattern.MatchString(s) }

// IsRequestID reports whether s is a UUID in lower case.
func IsRequestID(s string) bool { return RequestIDShape.Pattern.MatchString(s) }

// IsProfileName reports whether s can name a profile.
func IsProfileName(s string) bool { return profileName.Pattern.MatchString(s) }

// IsScenarioCode reports whether s can name a scenario.
func IsScenarioCode(s string) bool { return scenarioCode.Pattern.MatchString(s) }

// ParseManifest reads a manifest, or says what is wrong with it.
func ParseManifest(document []byte) (Manifest, []Issue) {
	if issues := ManifestShape.Check(document); len(issues) > 0 {
		return Manifest{}, issues
	}
	var m Manifest
	if err := json.Unmarshal(document, &m); err != nil {
		return Manifest{}, []Issue{{Code: JSONInvalid}}
	}
	named := map[string]bool{}
	for i, scenario := range m.Scenarios {
		if named[scenario.Code] {
			return Manifest{}, []Issue{{DuplicateScenario, fmt.Sprintf("scenarios.%d.scenario_code", i)}}
		}
		named[scenario.Code] = true
	}
	return m, nil
}

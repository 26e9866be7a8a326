package providers

import "github.com/cairn/cairn/state/resource"

// Mover is a Provider of which only some objects move when one of its Setup.Anchors changes. An IAM user is in no
// region, and a queue that names its own region stays there. All the objects of any other provider move.
type Mover interface {
	// Moves makes no remote call, and does not depend on the provider's settings.
	Moves(req MoveRequest) bool
}

// MoveRequest asks whether an object is where it is because of an anchor's old value.
type MoveRequest struct {
	URN resource.URN
	// Object is as recorded, and Inputs are those that the program gives now.
	Object resource.Object
	Inputs resource.Value
	// Anchor is the setting that changes, and From its old value.
	Anchor string
	From   resource.Value
}

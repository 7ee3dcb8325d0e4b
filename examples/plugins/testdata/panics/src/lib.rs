use scrim_sdk::{Description, Failure, Grants, Plugin, Records, Request, Settings};

struct Panics;

scrim_sdk::export!(Panics);

impl Plugin for Panics {
    const DESCRIPTION: Description = Description {
        name: "panics",
        version: "1.0.0",
        grants: &[],
        fields: &[],
    };

    fn init(_: &mut Settings) -> Result<Self, Failure> {
        Ok(Panics)
    }

    fn fetch(&self, request: &Request, _: &dyn Grants) -> Result<Records, Failure> {
        scrim_sdk::log("fetching");
        assert!(request.id.is_empty(), "no room for {}", request.id);
        Ok(Records::default())
    }
}

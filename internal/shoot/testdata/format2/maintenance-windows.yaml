# When production clusters are maintained, by region.
eu-central-1: {begin: "010000+0100", end: "040000+0100"}
us-east-1: {begin: "010000-0500", end: "040000-0500"}

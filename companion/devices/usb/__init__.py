"""USB devices with keys: quiz buzzers, arcade encoders, game pads, keypads and scanners that type."""

"""The installer and the service on an emulated Pi. See docs/appliance-test.md."""

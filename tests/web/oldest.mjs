export const OLDEST = ["chrome 87", "ios_saf 15.0-15.1"];

study: survey

study: fitted

# The report's chapter for audits that the paper does not have.
version: 1
order: 20
questions:
  extensions:
    label: Extension
    title: "Our extensions: stronger audits"
    text: What do exact distributions show that the paper's design could not?

# The report's chapter for audits that the paper does not have. The files beside this one declare
# their targets, with the keys of config/registration.yaml.
version: 1
questions:
  extensions:
    label: Extension
    title: "Our extensions: stronger audits"
    text: What do exact distributions show that the paper's design could not?
    optional: true

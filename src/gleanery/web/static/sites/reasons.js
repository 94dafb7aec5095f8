// Why an address failed or was skipped, in plain words.

const REASONS = {
  action: "Does something, such as adding to a cart",
  bad_response: "The answer was cut short or broken",
  blank: "The page was blank",
  calendar: "An endless calendar",
  client_error: "The site refused the request",
  connection: "No connection",
  consent: "Only a notice about consent",
  endless_address: "An endless address",
  excluded: "Excluded in the settings",
  file: "A file, not a page",
  filter_combination: "Another filter on the same list",
  forbidden: "Access is forbidden",
  gone: "Gone for good",
  list_repeats: "The list repeats itself",
  login: "Only a form to log in",
  logout: "Would log out",
  nofollow: "The site asks not to follow it",
  not_found: "Page not found",
  not_html: "Not a web page",
  not_included: "Not included in the settings",
  nothing_new: "Pages like it brought nothing new",
  off_site: "On another site",
  outside_list: "Outside the start page's list",
  parser_crash: "The page crashed the parser",
  private_address: "A private address",
  rate_limit: "Only a notice of too many requests",
  rate_limited: "Too many requests",
  rendering: "The browser failed on it",
  robots: "Forbidden by robots.txt",
  server_error: "The site's server failed",
  sort_order: "The same list in another order",
  timeout: "No answer in time",
  tls: "The secure connection failed",
  unauthorized: "Needs a login",
  unknown_host: "No such host",
  withdrawn: "Only a notice that it is withdrawn",
};

export function inWords(reason) {
  return REASONS[reason] ?? reason[0].toUpperCase() + reason.slice(1).replaceAll("_", " ");
}

// The types of field, in plain words.

export const TYPES = {
  text: "Text",
  money: "Money",
  number: "Number",
  integer: "Whole number",
  year: "Year",
  date: "Date",
  time: "Time of day",
  duration: "Duration",
  area: "Area",
  boolean: "Yes or no",
  url: "Link",
  image: "Image",
  address: "Street address",
  email: "Email address",
  phone: "Phone number",
};

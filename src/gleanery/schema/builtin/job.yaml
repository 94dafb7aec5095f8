name: job
description: one job advertisement
fields:
  title: {type: text, labels: [job title, position, 職種, 求人名, vị trí, chức danh, Stellentitel]}
  company: {type: text, labels: [employer, hiring organization, 会社名, 企業名, công ty, Arbeitgeber, Unternehmen]}
  location: {type: text, labels: [job location, 勤務地, địa điểm, nơi làm việc, Arbeitsort, Standort]}
  salary: {type: money, labels: [pay, 給与, 年収, mức lương, Gehalt]}
  posted:
    type: date
    labels: [date posted, 掲載日, ngày đăng, veröffentlicht, online seit]
    unlike: [closing date, deadline, valid through, start date, 締切, hạn nộp, Bewerbungsfrist]
  description: {type: text, labels: [job description, 仕事内容, mô tả công việc, Stellenbeschreibung, Aufgaben]}

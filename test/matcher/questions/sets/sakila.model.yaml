tables:
  payment: { time: payment_date }
  rental: { time: rental_date }
  film: { names: [films, movies, 电影, 影片] }
  film_category: { key: film_id }
metrics:
  revenue:
    { names: [revenue, income, takings, 收入, 营业额], table: payment, sql: sum(amount), format: currency, unit: USD }
  payments: { names: [payments, 支付笔数], table: payment, sql: count(*) }
  average_payment: { names: [average payment, 笔均金额], table: payment, sql: avg(amount), format: currency, unit: USD }
  rentals: { names: [rentals, 租赁次数, 租借量], table: rental, sql: count(*) }
  renters: { names: [active customers, renters, 活跃客户数], table: rental, sql: count(distinct customer_id) }
  films: { names: [films, movies, 电影数], table: film, sql: count(*) }
dimensions:
  category:
    names: [category, genre, 类型, 分类]
    table: category
    sql: name
    values: { Comedy: [喜剧], Action: [动作], Horror: [恐怖] }
  rating: { names: [rating, 分级], table: film, sql: rating }
  film: { names: [film, movie, title, 电影, 影片], table: film, sql: title }
  store: { names: [store, 门店], table: inventory, sql: store_id, values: { "1": [store 1, 1号门店] } }
  staff: { names: [staff member, staff, clerk, 员工], table: staff, sql: first_name, via: rental.staff_id }
  country:
    {
      names: [country, 国家],
      table: country,
      sql: country,
      via: customer.address_id,
      values: { China: [中国], India: [印度] },
    }

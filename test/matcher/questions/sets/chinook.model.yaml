tables:
  Invoice: { time: InvoiceDate }
  InvoiceLine: { time: Invoice.InvoiceDate }
  Customer: { names: [customers, 客户] }
  Track: { names: [tracks, songs, 歌曲] }
metrics:
  revenue:
    {
      names: [revenue, sales, 销售额, 收入],
      table: InvoiceLine,
      sql: sum(UnitPrice * Quantity),
      format: currency,
      unit: USD,
    }
  orders: { names: [orders, invoices, 订单数, 订单量], table: Invoice, sql: count(*) }
  large_orders: { names: [large orders, 大额订单数], table: Invoice, sql: count(*), filter: Total >= 10 }
  buyers: { names: [buyers, 购买人数], table: Invoice, sql: count(distinct CustomerId) }
  tracks_sold: { names: [tracks sold, 销量], table: InvoiceLine, sql: sum(Quantity) }
  tracks: { names: [tracks, 曲目数], table: Track, sql: count(*) }
  average_order_value:
    { names: [average order value, AOV, 客单价], formula: revenue / orders, format: currency, unit: USD }
dimensions:
  country:
    names: [country, 国家]
    table: Customer
    sql: Country
    values:
      { USA: [United States, US, 美国], Germany: [German, 德国], France: [法国], Canada: [加拿大], Brazil: [巴西] }
  city: { names: [city, 城市], table: Customer, sql: City }
  state: { names: [state, 州], table: Customer, sql: State }
  genre: { names: [genre, 流派], table: Genre, sql: Name, values: { Rock: [摇滚], Jazz: [爵士] } }
  artist: { names: [artist, 艺人, 歌手], table: Artist, sql: Name }
  album: { names: [album, 专辑], table: Album, sql: Title }
  media_type: { names: [media type, 媒体类型], table: MediaType, sql: Name }
  support_rep: { names: [support rep, 客服], table: Employee, sql: LastName, via: Customer.SupportRepId }
terms:
  - { names: [loyal customer, 忠实客户], means: A customer with at least seven invoices. }
examples:
  - { question: Which customers have no company?, sql: SELECT CustomerId FROM Customer WHERE Company IS NULL }

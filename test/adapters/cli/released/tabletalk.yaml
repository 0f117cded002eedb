# The demo. `npm start` makes its data; set OPENAI_MODEL, OPENAI_API_KEY and OPENAI_BASE_URL to give it a model.
timezone: Asia/Shanghai
store: sqlite:../../.tabletalk/demo/state.db

datasources:
  shop: { url: "sqlite:../../.tabletalk/demo/shop.db" }

agents:
  # Open to everyone, with personal columns masked. The command line uses this one.
  shop:
    datasource: shop
    semantic: shop.yaml
    knowledge: knowledge

  # The same shop as a company would run it. Switch roles in the playground to see each grant at work.
  sales:
    datasource: shop
    semantic: shop.yaml
    knowledge: knowledge
    access:
      - { who: everyone, tables: [products], hide: [products.cost], modelSql: false }
      - who: regional
        tables: "*"
        rows: { regions: "name = :region" }
        hide: [products.cost]
      - { who: reps, tables: "*", rows: { customers: "owner_email = :user.email" }, hide: [products.cost] }
      - { who: [finance, managers], tables: "*", reveal: [customers.phone] }
    approval: { when: [analysis, sensitive, costly], approvers: [managers] }

groups:
  finance: { members: [finance@example.com] }
  managers: { members: [manager@example.com] }
  regional: { members: [east@example.com], attributes: { region: 华东 } }
  reps: { from: { datasource: shop, sql: select distinct owner_email from customers } }

admins: [manager@example.com]

playground:
  agents: [sales]
  roles:
    Finance · 财务: finance@example.com
    Manager · 经理: manager@example.com
    East China lead · 华东负责人: east@example.com
    Sales rep · 销售: rep1@example.com

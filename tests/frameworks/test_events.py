import pytest

CASES = {
    "emitter": """
        --- a.ts
        function publish() { bus.emit("user.created") }
        function decoy() { bus.emit("user.deleted"), socket.emit("close") }
        --- b.ts
        function handler() {}
        events.on("user.created", handler), stream.on("close", handler)
    """,
    "handler in place": """
        --- a.ts
        import { ipcRenderer } from "electron"
        function publish() { ipcRenderer.invoke("save") }
        function decoy() { ipcRenderer.invoke("load") }
        --- b.ts
        import { ipcMain } from "electron"
        function handler() {}
        ipcMain.handle("save", () => handler())
    """,
    "electron to a renderer": """
        --- a.ts
        function publish(win) { win.webContents.send("save") }
        function decoy() { ipcRenderer.send("save") }
        --- b.ts
        import { ipcRenderer } from "electron"
        function handler() {}
        ipcRenderer.on("save", () => handler())
    """,
    "electron's reply": """
        --- a.ts
        import { ipcMain } from "electron"
        function publish(event) { event.reply("saved") }
        function decoy(bot) { bot.reply("saved") }
        --- b.ts
        function handler() {}
        window.api.receive("saved", handler)
    """,
    "electron's bridge": """
        --- a.js
        function publish(win) { win.webContents.send("count") }
        function decoy(win) { win.webContents.send("reset") }
        --- preload.js
        const { contextBridge, ipcRenderer } = require("electron")
        contextBridge.exposeInMainWorld("electronAPI", {
          onCount: (callback) => ipcRenderer.on("count", (_event, value) => callback(value)),
          onReset: (callback) => ipcRenderer.on("reset", () => callback()),
        })
        --- b.js
        function handler() {}
        window.electronAPI.onCount(handler)
    """,
    "electron's bridge that passes a callback on": """
        --- a.js
        function publish(win) { win.webContents.send("count") }
        function decoy(win) { win.webContents.send("reset") }
        --- preload.js
        const { contextBridge, ipcRenderer } = require("electron")
        contextBridge.exposeInMainWorld("electronAPI", { onCount(callback) { ipcRenderer.on("count", callback) } })
        --- b.js
        function handler() {}
        window.electronAPI.onCount(() => handler())
    """,
    "tauri": """
        --- a.ts
        import { invoke } from "@tauri-apps/api/core"
        function publish() { invoke<number>("handler") }
        function decoy() { invoke("other") }
        --- main.rs
        #[tauri::command]
        fn handler() {}
    """,
    "tauri event": """
        --- main.rs
        use tauri::Manager;
        fn publish() { app.emit_to("main", "ready", ()); }
        fn decoy() { app.emit("other", ()); }
        --- a.ts
        import { listen } from "@tauri-apps/api/event"
        function handler() {}
        listen("ready", handler)
    """,
    "kafka streams": """
        --- A.java
        import org.apache.kafka.streams.StreamsBuilder;
        class A {
          void publish() { joined.to("orders"); }
          void decoy() { joined.to("refunds"); }
          void handler() { builder.stream("orders"); }
        }
    """,
    "bullmq": """
        --- a.ts
        import { Queue } from "bullmq"
        const mail = new Queue("mail"), other = new Queue("other")
        function publish() { mail.add("welcome") }
        function decoy() { other.add("welcome") }
        --- b.ts
        import { Worker } from "bullmq"
        function handler() {}
        new Worker("mail", handler)
    """,
    "kafka": """
        --- a.py
        import kafka
        def publish(): producer.send("orders", b"")
        def decoy(): producer.send("refunds", b"")
        --- B.java
        class B { @KafkaListener(topics = {"orders"}) void handler(String body) {} }
    """,
    "rabbitmq": """
        --- a.js
        const amqp = require("amqplib")
        function publish() { channel.sendToQueue("orders", body) }
        function decoy() { channel.sendToQueue("refunds", body) }
        --- b.py
        import pika
        def handler(): ...
        channel.basic_consume(queue="orders", on_message_callback=handler)
    """,
    "rabbitmq, where constants of one name differ": """
        --- A.java
        import com.rabbitmq.client.Channel;
        class A { static final String QUEUE = "orders"; void publish() { channel.basicPublish("", QUEUE, null, b); } }
        --- D.java
        import com.rabbitmq.client.Channel;
        class D { static final String QUEUE = "refunds"; void decoy() { channel.basicPublish("", QUEUE, null, b); } }
        --- B.java
        import com.rabbitmq.client.Channel;
        class B { static final String QUEUE = "orders"; void handler() { channel.basicConsume(QUEUE, true, c); } }
    """,
    "rabbitmq, from PHP to Go": """
        --- a.php
        <?php use PhpAmqpLib\\Message;
        function publish() { $channel->basic_publish($message, '', 'orders'); }
        function decoy() { $channel->basic_publish($message, 'orders', 'refunds'); }
        --- b.go
        package b
        import "github.com/rabbitmq/amqp091-go"
        func handler() { q, _ := ch.QueueDeclare("orders", true); ch.Consume(q.Name, "") }
    """,
    "kafka, where the handler imports the constant": """
        --- a.py
        import kafka
        ORDERS = "orders"
        REFUNDS = "refunds"
        def publish(): producer.send(ORDERS, b"")
        def decoy(): producer.send(REFUNDS, b"")
        --- b.py
        import kafka
        from a import ORDERS
        def handler(): consumer.subscribe([ORDERS])
    """,
    "spring": """
        --- A.java
        class A {
          void publish() { events.publishEvent(new Joined()); }
          void decoy() { events.publishEvent(new Left()); }
          @EventListener void handler(Joined event) {}
        }
    """,
    "mediatr": """
        --- A.cs
        class A {
          void publish() { var paid = new PaidEvent(); outbox.Add(paid); }
          void decoy() { mediator.Send(new ShipCommand()); }
        }
        class B : INotificationHandler<PaidEvent> { void Handle(PaidEvent paid) { handler(); } void handler() {} }
    """,
    "signal": """
        --- a.py
        from shop import signals
        def publish(): signals.paid.send(sender=None)
        def decoy(): signals.shipped.send(sender=None)
        --- b.py
        from django.dispatch import receiver
        @receiver(paid)
        def handler(sender): ...
    """,
    "celery": """
        --- a.py
        from b import handler, other
        def publish(): handler.apply_async()
        def decoy(): other.delay()
        --- b.py
        from celery import shared_task
        @shared_task
        def handler(): ...
        @shared_task(bind=True)
        def other(): ...
    """,
    "function pointer": """
        --- a.c
        struct port { void (*send)(void); };
        struct pipe { void (*send)(void); };
        static void handler(void) {}
        struct port uart = { .send = handler };
        void publish(struct port *p) { p->send(); }
        void decoy(struct pipe *p) { p->send(); }
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_a_publisher_reaches_its_own_handlers(make_project, case):
    project = make_project(CASES[case])
    assert project.api.trace("publish", "handler").results[-1].target.endswith("handler")
    assert project.api.trace("decoy", "handler").results == []
    assert "publish" in project.text("impact", "handler")
    assert "decoy" not in project.text("impact", "handler")
